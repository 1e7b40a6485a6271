package ingot.fleet;

import ingot.fleet.syntax.InvalidValue;
import ingot.fleet.syntax.Spelling;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Strict IPv4 text: four decimal parts without leading zeros, which some programs would read as octal. */
public final class Ipv4 {
    private static final String PART = "(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])";
    private static final Pattern ADDRESS = Pattern.compile(PART + "(\\." + PART + "){3}");
    private static final Pattern BLOCK = Pattern.compile("(" + ADDRESS + ")/(?<length>3[0-2]|[12][0-9]|[1-9])");

    private Ipv4() {}

    /** The addresses of a network, as numbers. */
    public record Block(String cidr, long first, long last) {
        public boolean contains(long address) {
            return first <= address && address <= last;
        }

        /** A /31 or /32 has no network or broadcast address. */
        public boolean usable(long address) {
            return contains(address) && (last - first < 2 || (address != first && address != last));
        }
    }

    public static boolean isAddress(String text) {
        return ADDRESS.matcher(text).matches();
    }

    public static String address(String text) {
        if (isAddress(text)) return text;
        throw new InvalidValue("can't be " + Spelling.quote(text)
                + "; write an IPv4 address like 192.0.2.10, without leading zeros or a prefix length");
    }

    public static Block block(String text) {
        Matcher match = BLOCK.matcher(text);
        if (!match.matches()) {
            throw new InvalidValue("can't be " + Spelling.quote(text) + "; write an IPv4 network like 192.0.2.0/24");
        }
        long address = number(match.group(1));
        long size = 1L << (32 - Integer.parseInt(match.group("length")));
        long first = address - address % size;
        if (first != address) {
            throw new InvalidValue(
                    "is not the network's own address; write " + text(first) + "/" + match.group("length"));
        }
        return new Block(text, first, first + size - 1);
    }

    public static long number(String address) {
        long number = 0;
        for (String part : address.split("\\.", -1)) number = number * 256 + Integer.parseInt(part);
        return number;
    }

    public static String text(long number) {
        return (number >> 24) + "." + ((number >> 16) & 255) + "." + ((number >> 8) & 255) + "." + (number & 255);
    }
}
