package ingot.harness;

import io.vertx.core.buffer.Buffer;
import java.util.List;
import java.util.Random;

/** Makes random and damaged input for parsers, reproducibly from a seed. */
public final class Noise {
    private static final long[] EDGES = {0, 1, -1, 0x7f, 0x80, 0x200, 0x7fff, 0x7fffffff, 0x80000000L, Long.MAX_VALUE};
    private static final List<String> AWKWARD = List.of(
            "\n",
            "\r",
            "\t",
            " ",
            "\0",
            "\033[2J",
            "\u0085",
            "\u2028",
            "\uFEFF",
            "\u0130",
            "\u0663",
            "\uD83D\uDE00",
            "-1",
            "0",
            "2147483648",
            "99999999999999999999",
            "\"",
            "'",
            "\\",
            "..",
            "/",
            "%",
            "=",
            ":",
            ",");

    private Noise() {}

    public static Buffer bytes(Random random, int most) {
        return exactly(random, random.nextInt(most + 1));
    }

    public static Buffer exactly(Random random, int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return Buffer.buffer(bytes);
    }

    public static <T> T oneOf(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /**
     * Returns a copy that is cut short, is made longer or has one bit flipped, and so always differs from the original.
     */
    public static Buffer damage(Random random, Buffer whole) {
        int at = random.nextInt(whole.length());
        return switch (random.nextInt(4)) {
            case 0 -> whole.getBuffer(0, at);
            case 1 -> whole.copy().appendBuffer(exactly(random, 1 + at));
            default -> whole.copy().setByte(at, (byte) (whole.getByte(at) ^ (1 << random.nextInt(8))));
        };
    }

    /**
     * Returns a copy with up to four edits. An edit damages the copy as {@link #damage} does, or drops, repeats or
     * randomises some bytes, or sets them to an extreme number.
     */
    public static Buffer mutate(Random random, Buffer whole) {
        Buffer bytes = whole;
        for (int edits = 1 + random.nextInt(4); edits > 0 && bytes.length() > 0; edits--) {
            int at = random.nextInt(bytes.length());
            int end = Math.min(bytes.length(), at + (1 << random.nextInt(4)));
            Buffer piece = bytes.getBuffer(at, end);
            bytes = switch (random.nextInt(6)) {
                case 0 -> splice(bytes, at, end, Buffer.buffer());
                case 1 -> splice(bytes, at, at, piece);
                case 2 -> splice(bytes, at, end, exactly(random, piece.length()));
                case 3 -> splice(bytes, at, end, edge(random, piece.length()));
                default -> damage(random, bytes);
            };
        }
        return bytes;
    }

    private static Buffer splice(Buffer bytes, int start, int end, Buffer instead) {
        return Buffer.buffer()
                .appendBuffer(bytes.getBuffer(0, start))
                .appendBuffer(instead)
                .appendBuffer(bytes.getBuffer(end, bytes.length()));
    }

    private static Buffer edge(Random random, int length) {
        long value = EDGES[random.nextInt(EDGES.length)];
        return random.nextBoolean()
                ? Buffer.buffer().appendLong(value).getBuffer(Long.BYTES - length, Long.BYTES)
                : Buffer.buffer().appendLongLE(value).getBuffer(0, length);
    }

    /**
     * Returns a copy of the text with up to three edits. Each edit inserts text, or replaces a few characters or the
     * rest of a line. The new text is one of the format's {@code words}, an awkward string, a long repetition of
     * either, another part of the original, or nothing.
     */
    public static String mutate(Random random, String whole, List<String> words) {
        var text = new StringBuilder(whole);
        for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
            int at = random.nextInt(text.length() + 1);
            // Half of the edits move to the start of a word. Otherwise nearly every edit would only misspell a key.
            if (random.nextBoolean()) {
                while (at > 0 && " =\n".indexOf(text.charAt(at - 1)) < 0) at--;
            }
            int end = switch (random.nextInt(3)) {
                case 0 -> at;
                case 1 -> at + 1 + random.nextInt(4);
                default -> Math.max(at, text.indexOf("\n", at));
            };
            int from = random.nextInt(whole.length());
            String word = oneOf(random, random.nextBoolean() ? words : AWKWARD);
            text.replace(
                    at,
                    end,
                    switch (random.nextInt(8)) {
                        case 0 -> "";
                        case 1 -> word.repeat(1 << random.nextInt(11));
                        case 2 -> whole.substring(from, Math.min(whole.length(), from + random.nextInt(200)));
                        default -> word;
                    });
        }
        return text.toString();
    }
}
