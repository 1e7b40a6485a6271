package ingot.git;

/** A Git operation that failed. The message is a plain sentence for an operator, and contains no secret. */
public final class GitException extends RuntimeException {
    public enum Kind {
        /** The remote could not be reached or refused the login. A push that fails this way may still have landed. */
        UNREACHABLE,
        /** The remote lacks the watched branch, or that branch lacks the fleet's folder. */
        EMPTY,
        /** Someone else pushed first. */
        LOST_RACE,
        /** The remote will not take this push, however often it is tried. */
        REFUSED
    }

    private final Kind kind;

    public GitException(Kind kind, String message) {
        super(message);
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }

    /** Returns the GitException among the error's causes, or a new one of the kind UNREACHABLE if there is none. */
    public static GitException of(Throwable error) {
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            if (cause instanceof GitException known) return known;
        }
        return new GitException(Kind.UNREACHABLE, String.valueOf(error));
    }
}
