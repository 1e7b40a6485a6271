package ingot.bmc.ipmi.wire;

/** Guards against replays. It admits each sequence number once, and no number that is far behind the highest. */
final class ReplayWindow {
    private static final int SIZE = 32;

    private int highest;
    /** Bit n is set if the number {@code highest - n} has been seen. */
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
