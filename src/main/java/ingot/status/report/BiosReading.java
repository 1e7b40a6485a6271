package ingot.status.report;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The declared BIOS attributes, as a BMC has them. No other attribute leaves the driver.
 *
 * @param lack why nothing can be staged there, as a sentence
 * @param offered what differed has just been sent
 * @param refusal the BMC's answer to that, if it was no
 */
public record BiosReading(
        List<Attribute> attributes,
        @Nullable String lack,
        boolean offered,
        @Nullable String refusal) {
    public static final String NOT_OVER_IPMI = "IPMI can neither read nor set BIOS attributes.";

    public static BiosReading lacking(String why) {
        return new BiosReading(List.of(), why, false, null);
    }

    /** The values are absent where either could be a password. {@code pending} is there only if it is a third value. */
    public record Attribute(
            String name,
            State state,
            @Nullable String declared,
            @Nullable String current,
            @Nullable String pending) {}

    public enum State {
        AS_DECLARED,
        /** The declared value waits for the next boot. */
        STAGED,
        /** The next boot would not have the declared value. */
        DIFFERS,
        UNKNOWN,
        /** The BMC does not show its value, as for a password. */
        HIDDEN,
        NEEDS_NUMBER,
        NEEDS_BOOLEAN
    }

    public boolean has(State state) {
        return attributes.stream().anyMatch(attribute -> attribute.state() == state);
    }
}
