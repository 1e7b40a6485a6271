package ingot.bmc.ipmi;

/** Every wait of the driver, in milliseconds, derived from the request timeout. */
record IpmiTiming(long timeout) {
    /** With one packet in five lost each way a try fails 36 times in 100, and 16 in a row once in ten million. */
    private static final int MIN_SENDS = 16;

    private static final int BRIEF_SENDS = 4;
    static final int BUSY_TRIES = 8;

    enum Patience {
        /** The whole timeout. */
        FULL,
        /** At most 3 s, for when silence is likelier to mean that the BMC has forgotten us than that it is gone. */
        BRIEF
    }

    /** The wait after the nth send, from 1. */
    long gap(int send) {
        return Math.max(1, Math.min(timeout / MIN_SENDS, 300L * send));
    }

    boolean isSpent(Patience patience, int sends, long waited) {
        return patience == Patience.BRIEF ? sends >= BRIEF_SENDS : sends >= MIN_SENDS && waited >= timeout;
    }

    long busyPause() {
        return Math.max(1, timeout / BUSY_TRIES);
    }

    /** Well inside the 30 to 60 s after which BMCs drop an idle session. */
    long keepAlive() {
        return Math.min(timeout, 10_000);
    }
}
