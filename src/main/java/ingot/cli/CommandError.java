package ingot.cli;

/** Ends a command with a short message for the person who ran it, and without a stack trace. */
public final class CommandError extends RuntimeException {
    final int status;
    /** Whether the command would fail again however long it waited, so that {@code watch} gives up. */
    public final boolean permanent;

    private CommandError(int status, boolean permanent, String message) {
        super(message, null, false, false);
        this.status = status;
        this.permanent = permanent;
    }

    /** Returns an error with exit status 1, for a problem that was found or a refusal. */
    public static CommandError problem(String message) {
        return new CommandError(1, false, message);
    }

    /** Returns the error for a daemon that wants another API token. That is a refusal, so the exit status is 1. */
    static CommandError unauthorized(String message) {
        return new CommandError(1, true, message);
    }

    /** Returns an error with exit status 2, for a wrong command line. */
    public static CommandError usage(String message) {
        return new CommandError(2, true, message);
    }
}
