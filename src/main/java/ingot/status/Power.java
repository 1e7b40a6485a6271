package ingot.status;

/** A machine's power state. {@code UNKNOWN} also covers a machine that is in the middle of switching on or off. */
public enum Power {
    ON,
    OFF,
    UNKNOWN
}
