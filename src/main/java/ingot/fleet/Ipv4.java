package ingot.fleet;

import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Converts IPv4 addresses between text and numbers. Leading zeros are refused, as some programs read them as octal. */
public final class Ipv4 {
    private static final String PART = "(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])";
    private static final Pattern ADDRESS = Pattern.compile(PART + "(\\." + PART + "){3}");

    private Ipv4() {}

    /** The addresses of a network, as numbers. */
    public record Block(String cidr, long first, long last) {
        /** Returns the network of that prefix length that contains the address. */
        public static Block around(String address, int prefixLength) {
            long size = 1L << (32 - prefixLength);
            long first = number(address) / size * size;
            return new Block(text(first) + "/" + prefixLength, first, first + size - 1);
        }

        public boolean contains(long address) {
            return first <= address && address <= last;
        }

        /** Returns whether a host can have that address. A /31 or /32 has no network or broadcast address to avoid. */
        public boolean usable(long address) {
            return contains(address) && (last - first < 2 || (address != first && address != last));
        }
    }

    /** A run of addresses, with both ends included. */
    public record Range(long first, long last) {
        public long size() {
            return last - first + 1;
        }

        public boolean contains(String address) {
            return isAddress(address) && first <= number(address) && number(address) <= last;
        }

        public Stream<String> addresses() {
            return LongStream.rangeClosed(first, last).mapToObj(Ipv4::text);
        }

        @Override
        public String toString() {
            return text(first) + (first == last ? "" : "-" + text(last));
        }
    }

    public static boolean isAddress(String text) {
        return ADDRESS.matcher(text).matches();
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
