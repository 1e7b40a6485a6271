package ingot.fleet;

/** Input that can't be taken. Whoever catches it knows the file and the field, and makes a {@link Problem} of it. */
class Refusal extends RuntimeException {
    /** Counted from 1. */
    final int line;

    final String why;

    Refusal(String why) {
        this(1, why);
    }

    Refusal(int line, String why) {
        super(why, null, false, false);
        this.line = line;
        this.why = why;
    }
}
