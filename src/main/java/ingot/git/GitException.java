package ingot.git;

/** A failed fetch or push. The message is a plain sentence for an operator, and holds no secret. */
public final class GitException extends RuntimeException {
    public enum Kind {
        /** Also a refused login. If it was a push, it may have landed. */
        UNREACHABLE,
        /** The remote lacks the watched branch, or that lacks the fleet's folder. */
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

    /** The failure behind whatever a stage failed with. */
    public static GitException of(Throwable error) {
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            if (cause instanceof GitException known) return known;
        }
        return new GitException(Kind.UNREACHABLE, String.valueOf(error));
    }
}
