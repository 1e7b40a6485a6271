package ingot.status;

/** A reason, with what was seen. */
public record Finding(Reason reason, String message) {}
