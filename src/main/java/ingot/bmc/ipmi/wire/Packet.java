package ingot.bmc.ipmi.wire;

import io.vertx.core.buffer.Buffer;
import java.util.Optional;

/** One RMCP datagram, without the trailer that signs it. */
public record Packet(int type, int sessionId, int sequence, Buffer payload) {
    public static final int IPMI = 0x00;
    public static final int SOL = 0x01;
    /** The first of the three handshake requests. The answer to each has the request's type plus one. */
    public static final int OPEN_SESSION = 0x10;

    public static final int RAKP_1 = 0x12;
    public static final int RAKP_3 = 0x14;
    /**
     * Stands for an IPMI message in version 1.5 framing, which has no type field. Only a client's first request and its
     * answer use that framing.
     */
    public static final int IPMI_1_5 = 0x100;

    static final int RMCP_LENGTH = 4;
    private static final int RMCP = 0x0600ff07;
    private static final int RMCP_PLUS = 6;

    Buffer encode() {
        Buffer bytes = Buffer.buffer().appendInt(RMCP);
        if (type == IPMI_1_5) {
            bytes.appendBytes(new byte[9]).appendByte((byte) payload.length());
        } else {
            bytes.appendBuffer(Bytes.of(RMCP_PLUS, type)).appendIntLE(sessionId).appendIntLE(sequence);
            bytes.appendShortLE((short) payload.length());
        }
        return bytes.appendBuffer(payload);
    }

    /**
     * Returns the packet in the bytes, or empty if the framing is wrong. Nothing in the result is authenticated yet.
     */
    public static Optional<Packet> parse(Buffer bytes) {
        // The third byte is an RMCP sequence number, which IPMI doesn't use.
        if (bytes.length() < 16 || (bytes.getInt(0) | 0xff00) != RMCP) return Optional.empty();
        if (bytes.getByte(4) == 0) {
            return payload(bytes, 14, bytes.getUnsignedByte(13)).map(payload -> new Packet(IPMI_1_5, 0, 0, payload));
        }
        if (bytes.getByte(4) != RMCP_PLUS) return Optional.empty();
        return payload(bytes, 16, bytes.getUnsignedShortLE(14))
                .map(payload -> new Packet(bytes.getUnsignedByte(5), bytes.getIntLE(6), bytes.getIntLE(10), payload));
    }

    private static Optional<Buffer> payload(Buffer bytes, int start, int length) {
        return start + length > bytes.length() ? Optional.empty() : Optional.of(bytes.getBuffer(start, start + length));
    }
}
