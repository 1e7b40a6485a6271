package ingot.fleet;

/**
 * A person's answer to the question of what to do about a failed host.
 *
 * @param time any text. Each new value allows one more retry
 */
public record Answer(String host, SourceLocation place, Choice action, String time) {
    public enum Choice {
        RETRY,
        CANCEL,
        /** Drop the record of a removed host. {@code time} names that record. */
        FORGET
    }
}
