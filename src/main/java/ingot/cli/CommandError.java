package ingot.cli;

/** Ends a command with one sentence for the person who ran it. */
public final class CommandError extends RuntimeException {
    public final int status;

    private CommandError(int status, String message) {
        super(message, null, false, false);
        this.status = status;
    }

    public static CommandError problem(String message) {
        return new CommandError(1, message);
    }

    public static CommandError usage(String message) {
        return new CommandError(2, message);
    }
}
