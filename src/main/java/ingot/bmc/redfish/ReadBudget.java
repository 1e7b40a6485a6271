package ingot.bmc.redfish;

/**
 * Limits how much JSON one call to a driver may read. A call may keep hundreds of replies in memory at once, and each
 * parsed value takes up to 200 bytes.
 */
final class ReadBudget {
    static final int MOST_VALUES_IN_REPLY = 100_000;

    private int bytes = 16 << 20;
    private int values = 250_000;

    boolean isSpent() {
        return bytes <= 0 || values <= 0;
    }

    /** Charges a body to the budget. Returns false if that body alone has too many values to be parsed. */
    boolean take(byte[] json) {
        // Commas and brackets within strings are counted too, which errs on the safe side.
        int count = 0;
        for (byte each : json) {
            if (each == ',' || each == '{' || each == '[') count++;
        }
        bytes -= json.length;
        values -= count;
        return count <= MOST_VALUES_IN_REPLY;
    }
}
