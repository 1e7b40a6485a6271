package ingot.bmc.ipmi;

/** Derives every wait of the IPMI driver from the request timeout. All times are in milliseconds. */
record IpmiTiming(long timeout) {
    /**
     * If one packet in five is lost each way, a try fails 36 times in 100, and 16 tries in a row fail once in ten
     * million.
     */
    private static final int MIN_SENDS = 16;

    private static final int BRIEF_SENDS = 4;
    static final int BUSY_TRIES = 8;

    enum Patience {
        /** Waits for the whole timeout. */
        FULL,
        /** Waits about 3 s at most. This suits cases where silence more likely means a lost session than a dead BMC. */
        BRIEF,
        /** Spreads a few packets over less than the timeout. This suits addresses at which there may be nothing. */
        SPARSE
    }

    /** Returns how long to wait for an answer after the given send. The first send is number 1. */
    long gap(int send) {
        return Math.max(1, Math.min(timeout / MIN_SENDS, 300L * send));
    }

    /** The sparse gaps add up to four fifths of the timeout, which leaves room for their jitter. */
    long gap(Patience patience, int send) {
        return patience == Patience.SPARSE ? Math.max(1, timeout / (BRIEF_SENDS + 1)) : gap(send);
    }

    boolean isSpent(Patience patience, int sends, long waited) {
        return patience == Patience.FULL ? sends >= MIN_SENDS && waited >= timeout : sends >= BRIEF_SENDS;
    }

    long busyPause() {
        return Math.max(1, timeout / BUSY_TRIES);
    }

    /**
     * Returns the time between keep-alives, which is well below the 30 to 60 s after which BMCs drop an idle session.
     */
    long keepAlive() {
        return Math.min(timeout, 10_000);
    }
}
