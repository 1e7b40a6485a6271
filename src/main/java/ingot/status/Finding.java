package ingot.status;

/** A reason, with a message that says what ingot saw. */
public record Finding(Reason reason, String message) {}
