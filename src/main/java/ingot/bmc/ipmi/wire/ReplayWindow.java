package ingot.bmc.ipmi.wire;

/** Admits each sequence number once, and none that is far behind the highest. */
final class ReplayWindow {
    private static final int SIZE = 32;

    private int highest;
    /** Bit n stands for {@code highest - n}. */
    private int seen;

    boolean admit(int sequence) {
        // A BMC may start counting anywhere, and the count wraps.
        long ahead = seen == 0 ? SIZE : sequence - highest;
        if (ahead > 0) {
            seen = ahead >= SIZE ? 1 : (seen << ahead) | 1;
            highest = sequence;
            return true;
        }
        if (ahead <= -SIZE || (seen & (1 << -ahead)) != 0) return false;
        seen |= 1 << -ahead;
        return true;
    }
}
