package ingot.bmc.ipmi;

import io.vertx.core.buffer.Buffer;
import java.util.Random;

/** Seeded input for parsers. */
final class Noise {
    private Noise() {}

    static Buffer bytes(Random random, int most) {
        return exactly(random, random.nextInt(most + 1));
    }

    static Buffer exactly(Random random, int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return Buffer.buffer(bytes);
    }

    /** A copy that is cut short, made longer or has one bit flipped. */
    static Buffer damage(Random random, Buffer whole) {
        int at = random.nextInt(whole.length());
        return switch (random.nextInt(4)) {
            case 0 -> whole.getBuffer(0, at);
            case 1 -> whole.copy().appendBuffer(exactly(random, 1 + at));
            default -> whole.copy().setByte(at, (byte) (whole.getByte(at) ^ (1 << random.nextInt(8))));
        };
    }
}
