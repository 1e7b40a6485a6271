package ingot.fleet.syntax;

import ingot.fleet.Problem;

/** Input that can't be taken. Whoever catches it knows the file and the field, and makes a {@link Problem} of it. */
public class InvalidValue extends RuntimeException {
    /** Counted from 1. */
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
