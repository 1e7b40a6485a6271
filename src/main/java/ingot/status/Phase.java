package ingot.status;

import com.fasterxml.jackson.databind.EnumNamingStrategies;
import com.fasterxml.jackson.databind.annotation.EnumNaming;

/** The one-word summary of where a host or a cluster stands. */
@EnumNaming(EnumNamingStrategies.UpperCamelCaseStrategy.class)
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

    @Override
    public String toString() {
        return word;
    }
}
