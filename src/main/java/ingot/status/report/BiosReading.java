package ingot.status.report;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a BMC's BIOS attributes compare with the declared ones. The driver passes on no attribute that is not declared.
 *
 * @param lack a sentence that says why this BMC can't stage any change; null if it can
 * @param offered whether the attributes that differed have just been sent to the BMC
 * @param refusal the BMC's answer, if it refused those changes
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

    /**
     * One declared attribute. The values are null if either could be a password. {@code pending} is set only if it
     * differs from both the declared and the current value.
     */
    public record Attribute(
            String name,
            State state,
            @Nullable String declared,
            @Nullable String current,
            @Nullable String pending) {}

    public enum State {
        AS_DECLARED,
        /** The declared value takes effect at the next boot. */
        STAGED,
        /** The next boot would not use the declared value. */
        DIFFERS,
        UNKNOWN,
        /** The BMC does not show the attribute's value, as is usual for a password. */
        HIDDEN,
        NEEDS_NUMBER,
        NEEDS_BOOLEAN
    }

    public boolean has(State state) {
        return attributes.stream().anyMatch(attribute -> attribute.state() == state);
    }
}
