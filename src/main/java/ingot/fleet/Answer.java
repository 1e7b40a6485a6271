package ingot.fleet;

/**
 * A person's answer about a failed host.
 *
 * @param time any text; a retry counts once for each new value
 */
public record Answer(String host, SourceLocation place, Choice action, String time) {
    public enum Choice {
        RETRY,
        CANCEL
    }
}
