package ingot.status;

/** {@code UNKNOWN} also stands for a machine between on and off. */
public enum Power {
    ON,
    OFF,
    UNKNOWN
}
