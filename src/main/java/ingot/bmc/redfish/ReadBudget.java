package ingot.bmc.redfish;

/** What one call may still read. It may hold hundreds of replies at once, and parsed, a value takes up to 200 bytes. */
final class ReadBudget {
    static final int MOST_VALUES_IN_REPLY = 100_000;

    private int bytes = 16 << 20;
    private int values = 250_000;

    boolean isSpent() {
        return bytes <= 0 || values <= 0;
    }

    /** False, if the body has too many values to be parsed. */
    boolean take(byte[] json) {
        // Those within strings count too, which errs on the safe side.
        int count = 0;
        for (byte each : json) {
            if (each == ',' || each == '{' || each == '[') count++;
        }
        bytes -= json.length;
        values -= count;
        return count <= MOST_VALUES_IN_REPLY;
    }
}
