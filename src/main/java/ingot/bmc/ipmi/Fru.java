package ingot.bmc.ipmi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import ingot.bmc.ipmi.wire.Bytes;
import io.vertx.core.buffer.Buffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A machine's manufacturer, model and serial, from its FRU (field-replaceable unit) data. Damaged areas are ignored.
 */
record Fru(
        @Nullable String manufacturer,
        @Nullable String model,
        @Nullable String serial) {
    static final Fru NONE = new Fru(null, null, null);

    private static final int END_OF_FIELDS = 0xc1;

    /**
     * Parses the two areas, and prefers the product area's values. The board's serial is never used: it is not the
     * machine's, and would contradict the serial that the installer sees.
     */
    static Fru of(Buffer boardArea, Buffer productArea) {
        List<String> board = fields(boardArea, 6);
        List<String> product = fields(productArea, 3);
        return new Fru(
                field(product, 0).or(() -> field(board, 0)).orElse(null),
                field(product, 1).or(() -> field(board, 1)).orElse(null),
                field(product, 4).orElse(null));
    }

    private static Optional<String> field(List<String> fields, int index) {
        return fields.stream().skip(index).findFirst().filter(text -> !text.isEmpty());
    }

    private static List<String> fields(Buffer area, int first) {
        List<String> fields = new ArrayList<>();
        if (Bytes.checksum(area) != 0) return fields;
        int at = first;
        while (at < area.length() && area.getUnsignedByte(at) != END_OF_FIELDS) {
            int end = at + 1 + (area.getByte(at) & 0x3f);
            if (end >= area.length()) break;
            String text = text(area.getUnsignedByte(at) >> 6, area.getBytes(at + 1, end));
            fields.add(text.replaceAll("\\p{Cc}", " ").strip());
            at = end;
        }
        return fields;
    }

    private static String text(int encoding, byte[] bytes) {
        return switch (encoding) {
            case 0 -> ""; // A binary field has no meaning as text.
            case 1 ->
                HexFormat.of()
                        .formatHex(bytes)
                        .replace('a', ' ')
                        .replace('b', '-')
                        .replace('c', '.');
            case 2 -> sixBit(bytes);
            default -> new String(bytes, ISO_8859_1);
        };
    }

    private static String sixBit(byte[] bytes) {
        Buffer padded = Buffer.buffer(bytes).appendByte((byte) 0);
        StringBuilder text = new StringBuilder();
        for (int bit = 0; bit + 6 <= bytes.length * 8; bit += 6) {
            text.append((char) (' ' + ((padded.getUnsignedShortLE(bit / 8) >> (bit % 8)) & 0x3f)));
        }
        return text.toString();
    }
}
