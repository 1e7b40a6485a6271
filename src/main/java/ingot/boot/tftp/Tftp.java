package ingot.boot.tftp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.vertx.core.buffer.Buffer;
import java.util.List;

/** Builds and reads TFTP packets (RFC 1350), including options (RFC 2347). */
public final class Tftp {
    public static final int READ = 1;
    public static final int WRITE = 2;
    public static final int DATA = 3;
    public static final int ACK = 4;
    public static final int ERROR = 5;
    public static final int OPTIONS_ACK = 6;

    public static final int DEFAULT_BLOCK_SIZE = 512;

    private Tftp() {}

    /** Returns the packet's opcode, or zero if the packet is too short to be valid. */
    public static int opcode(Buffer packet) {
        return packet.length() < 4 ? 0 : packet.getUnsignedShort(0);
    }

    /** Returns the start of a data or error packet, or a whole acknowledgement. Block numbers wrap around to 0. */
    public static Buffer numbered(int opcode, int number) {
        return Buffer.buffer().appendUnsignedShort(opcode).appendUnsignedShort(number & 0xffff);
    }

    /** Returns a request, or the acknowledgement of a request's options. */
    public static Buffer withWords(int opcode, List<String> words) {
        Buffer packet = Buffer.buffer().appendUnsignedShort(opcode);
        words.forEach(word -> packet.appendBytes(word.getBytes(ISO_8859_1)).appendByte((byte) 0));
        return packet;
    }

    public static List<String> words(Buffer packet) {
        List<String> words =
                List.of(packet.slice(2, packet.length()).toString(ISO_8859_1).split("\0", -1));
        return words.subList(0, words.size() - 1);
    }

    static Buffer error(int code, String message) {
        return numbered(ERROR, code).appendString(message).appendByte((byte) 0);
    }
}
