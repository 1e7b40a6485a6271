package ingot.status.host;

import ingot.status.report.BiosReading;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The last comparison of a host's BIOS with its documents.
 *
 * @param offered a digest of what was last sent to be staged, so that it is sent once
 * @param refusal the BMC's answer to that, if it was no
 * @param lack why nothing can be staged there
 */
public record BiosRecord(
        List<BiosReading.Attribute> attributes,
        @Nullable String offered,
        @Nullable String refusal,
        @Nullable String lack) {}
