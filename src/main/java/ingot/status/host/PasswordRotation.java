package ingot.status.host;

/**
 * Which of a secret's two passwords a BMC is offered. If a record has no rotation, the current password is offered
 * first.
 *
 * @param secret a keyed digest of both logins
 */
public record PasswordRotation(String secret, Step step) {
    public enum Step {
        /** The BMC refused the current password. */
        TRYING_PREVIOUS,
        ON_PREVIOUS,
        /** The BMC refused the previous password. */
        TRYING_CURRENT
    }
}
