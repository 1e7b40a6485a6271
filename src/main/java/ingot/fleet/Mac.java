package ingot.fleet;

import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Pattern;

/** A MAC address. Its text is always lower case with colons. */
public record Mac(String text) {
    private static final Pattern CANONICAL = Pattern.compile("[0-9a-f]{2}(:[0-9a-f]{2}){5}");
    private static final Pattern SPELLINGS = Pattern.compile(
            "\\p{XDigit}{2}([:-]\\p{XDigit}{2}){5}|\\p{XDigit}{4}([.-]\\p{XDigit}{4}){2}|\\p{XDigit}{12}");

    /** Stands for the boot port of a host without {@code bootMac}, until an installer has said which port that is. */
    public static final Mac UNKNOWN = new Mac("00:00:00:00:00:00");

    public Mac {
        if (!CANONICAL.matcher(text).matches()) throw new IllegalArgumentException("not a MAC address: " + text);
    }

    /** Parses a MAC that is written with colons, dashes, Cisco's dots or no separators, in upper or lower case. */
    public static Optional<Mac> parse(String spelling) {
        String text = spelling.strip();
        if (!SPELLINGS.matcher(text).matches()) return Optional.empty();
        return Optional.of(of(HexFormat.of().parseHex(text.replaceAll("[:.-]", ""))));
    }

    public static Mac of(byte[] bytes) {
        return new Mac(HexFormat.ofDelimiter(":").formatHex(bytes));
    }

    /** Whether this is the address of a group, which no port has. */
    public boolean isMulticast() {
        return (bytes()[0] & 1) == 1;
    }

    public byte[] bytes() {
        return HexFormat.ofDelimiter(":").parseHex(text);
    }

    @Override
    public String toString() {
        return text;
    }
}
