package ingot.cli;

/** Ends a command with one sentence for the person who ran it. */
final class Refusal extends RuntimeException {
    final int status;

    private Refusal(int status, String message) {
        super(message, null, false, false);
        this.status = status;
    }

    static Refusal problem(String message) {
        return new Refusal(1, message);
    }

    static Refusal usage(String message) {
        return new Refusal(2, message);
    }
}
