package ingot.status.host;

import org.jspecify.annotations.Nullable;

/**
 * Which of a secret's two passwords a BMC is offered. If a record has no rotation, the current password is offered
 * first.
 *
 * @param secret a keyed digest of both logins
 * @param refusal why the BMC did not take the current password from ingot; null unless it has refused
 */
public record PasswordRotation(
        String secret, Step step, @Nullable String refusal) {
    public enum Step {
        /** The BMC refused the current password. */
        TRYING_PREVIOUS,
        ON_PREVIOUS,
        /** The BMC refused the previous password. */
        TRYING_CURRENT,
        /** The BMC took the current password, so the previous one no longer opens it. */
        ON_CURRENT
    }
}
