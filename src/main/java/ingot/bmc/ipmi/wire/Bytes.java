package ingot.bmc.ipmi.wire;

import io.vertx.core.buffer.Buffer;
import java.security.MessageDigest;
import java.security.SecureRandom;

/** Builds and checks the byte strings that IPMI messages are made of. */
public final class Bytes {
    private static final SecureRandom RANDOM = new SecureRandom();

    private Bytes() {}

    /** Returns a buffer with the low byte of each value. */
    public static Buffer of(int... values) {
        Buffer bytes = Buffer.buffer(values.length);
        for (int value : values) bytes.appendByte((byte) value);
        return bytes;
    }

    public static Buffer from(Buffer bytes, int start) {
        return bytes.getBuffer(start, bytes.length());
    }

    /** Returns the byte that makes these bytes sum to zero. So bytes that already end in their checksum give zero. */
    public static byte checksum(Buffer bytes) {
        int sum = 0;
        for (byte value : bytes.getBytes()) sum += value;
        return (byte) -sum;
    }

    public static Buffer withChecksum(Buffer bytes) {
        return bytes.copy().appendByte(checksum(bytes));
    }

    public static Buffer random(int length) {
        byte[] bytes = new byte[length];
        RANDOM.nextBytes(bytes);
        return Buffer.buffer(bytes);
    }

    /** Returns a random session id. The id is never zero, which means "no session". */
    public static int randomSessionId() {
        return RANDOM.nextInt(1, Integer.MAX_VALUE);
    }

    /** Compares the two buffers in constant time. */
    public static boolean same(Buffer one, Buffer other) {
        return MessageDigest.isEqual(one.getBytes(), other.getBytes());
    }
}
