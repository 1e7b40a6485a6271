package ingot.status.host;

import ingot.status.report.BiosReading;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of the last comparison of a host's BIOS attributes with the declared ones.
 *
 * @param offered a digest of the changes that were last sent to the BMC, so that the same changes are sent only once
 * @param refusal the BMC's answer, if it refused those changes
 * @param lack why this BMC can't stage any change; null if it can
 */
public record BiosRecord(
        List<BiosReading.Attribute> attributes,
        @Nullable String offered,
        @Nullable String refusal,
        @Nullable String lack) {}
