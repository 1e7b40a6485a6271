package ingot.status.host;

/**
 * How far a BMC is between the two passwords of a secret. Without one, the current password is offered first.
 *
 * @param secret a keyed digest of both logins
 */
public record PasswordRotation(String secret, Step step) {
    public enum Step {
        /** The current password was refused. */
        TRYING_PREVIOUS,
        ON_PREVIOUS,
        /** The previous password was refused. */
        TRYING_CURRENT
    }
}
