package ingot.fleet.syntax;

import java.util.Locale;
import java.util.regex.Pattern;

/** Checks age public keys. No message quotes the text, which may be a private key that was pasted by mistake. */
public final class AgeKeys {
    private static final String ALPHABET = "qpzry9x8gf2tvdw0s3jn54khce6mua7l";
    private static final String PREFIX = "age1";
    /** A key is 32 bytes in 52 characters, of which the last has four bits of padding, and a six-character checksum. */
    private static final Pattern KEY = Pattern.compile(PREFIX + "[%1$s]{51}[qs][%1$s]{6}".formatted(ALPHABET));

    private static final int[] GENERATOR = {0x3b6a57b2, 0x26508e6d, 0x1ea119fa, 0x3d4233dd, 0x2a1462b3};

    private AgeKeys() {}

    public static String recipient(String text) {
        if (text.toUpperCase(Locale.ROOT).contains("AGE-SECRET-KEY-")) {
            throw new InvalidValue("is a private key; make a new one, and list its public key (age-keygen -y FILE)");
        }
        if (!KEY.matcher(text).matches()) {
            throw new InvalidValue("is not an age public key; paste the 62 characters that age-keygen -y FILE prints");
        }
        if (checksum(text) != 1)
            throw new InvalidValue("has a wrong checksum, so a character is mistyped; paste it again");
        return text;
    }

    /** Returns the Bech32 checksum that BIP 173 defines, which is 1 for a valid key. */
    private static int checksum(String key) {
        int sum = 1;
        for (int i = 0; i < PREFIX.length() - 1; i++) sum = step(sum, PREFIX.charAt(i) >> 5);
        sum = step(sum, 0);
        for (int i = 0; i < PREFIX.length() - 1; i++) sum = step(sum, PREFIX.charAt(i) & 31);
        for (int i = PREFIX.length(); i < key.length(); i++) sum = step(sum, ALPHABET.indexOf(key.charAt(i)));
        return sum;
    }

    private static int step(int sum, int value) {
        int next = ((sum & 0x1ffffff) << 5) ^ value;
        for (int bit = 0; bit < GENERATOR.length; bit++) {
            if (((sum >> (25 + bit)) & 1) == 1) next ^= GENERATOR[bit];
        }
        return next;
    }
}
