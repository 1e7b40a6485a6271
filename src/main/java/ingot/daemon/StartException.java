package ingot.daemon;

import java.util.concurrent.CompletionException;

/** The daemon can't start. The message is for the operator. */
public final class StartException extends RuntimeException {
    StartException(Throwable error) {
        super(
                (error instanceof CompletionException && error.getCause() != null ? error.getCause() : error)
                        .getMessage(),
                error);
    }
}
