package ingot.status;

import com.fasterxml.jackson.annotation.JsonValue;

public enum Phase {
    PENDING,
    PROVISIONING,
    READY,
    BLOCKED,
    FAILED,
    EXCLUDED,
    PAUSED,
    RETIRED,
    INVALID;

    private final String word = Text.camel(name(), true);

    @JsonValue
    @Override
    public String toString() {
        return word;
    }
}
