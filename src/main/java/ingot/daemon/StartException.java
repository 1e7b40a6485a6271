package ingot.daemon;

import java.util.concurrent.CompletionException;

/** Says why the daemon can't start, in a message for the operator. */
public final class StartException extends RuntimeException {
    StartException(Throwable error) {
        super(
                (error instanceof CompletionException && error.getCause() != null ? error.getCause() : error)
                        .getMessage(),
                error);
    }
}
