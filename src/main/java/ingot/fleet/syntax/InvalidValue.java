package ingot.fleet.syntax;

import ingot.fleet.Problem;

/**
 * Reports input that can't be accepted. The catcher knows the file and the field, and makes a {@link Problem} of it.
 */
public class InvalidValue extends RuntimeException {
    /** The line of the mistake, counted from 1. */
    public final int line;

    public final String why;

    public InvalidValue(String why) {
        this(1, why);
    }

    public InvalidValue(int line, String why) {
        super(why, null, false, false);
        this.line = line;
        this.why = why;
    }
}
