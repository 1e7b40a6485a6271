package ingot.bmc;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.status.report.BmcFault.Kind;
import io.vertx.core.Future;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Checks a change of the password by a login, and undoes the change unless that login works. A BMC that shortens a
 * password takes neither of the two that ingot knows, so only the session that made the change can still undo it.
 *
 * @param logIn makes one login with the new password
 * @param beforeRetry prepares another login, and fails if the old session is known to be gone
 * @param restore sets the previous password within the old session, and fails if the BMC did not take it
 */
public record PasswordTrial(
        Supplier<Future<Void>> logIn, Supplier<Future<Void>> beforeRetry, Supplier<Future<Void>> restore) {
    private static final int MOST_TRIES = 3;

    /** No BMC is known to shorten a password of this many bytes. */
    private static final int NEVER_SHORTENED = 16;

    public static boolean mayBeShortened(String password) {
        return password.getBytes(UTF_8).length > NEVER_SHORTENED;
    }

    /**
     * Succeeds only if a login with the password works. If the BMC refuses that login, {@code refusal} gives the
     * failure, and is told whether the previous password is back.
     */
    public Future<Void> verify(String password, Function<Boolean, Throwable> refusal) {
        return attempt(1).recover(error -> {
            if (isRefusal(error)) return undo().compose(restored -> Future.failedFuture(refusal.apply(restored)));
            // A short password stays, or a BMC with room for only one session could never get a new one.
            if (!mayBeShortened(password)) return Future.failedFuture(error);
            return undo().compose(restored -> Future.failedFuture(error));
        });
    }

    /** Repeats a login that told nothing. A refused one is never repeated, because refusals lock accounts. */
    private Future<Void> attempt(int number) {
        return logIn.get()
                .recover(error -> isRefusal(error) || number == MOST_TRIES
                        ? Future.failedFuture(error)
                        : beforeRetry.get().compose(ready -> attempt(number + 1), gone -> Future.failedFuture(error)));
    }

    private Future<Boolean> undo() {
        return restore.get().map(true).otherwise(false);
    }

    private static boolean isRefusal(Throwable error) {
        return BmcException.faultOf(error).kind() == Kind.LOGIN_REFUSED;
    }
}
