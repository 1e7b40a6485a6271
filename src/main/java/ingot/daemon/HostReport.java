package ingot.daemon;

import ingot.bmc.Diagnosis;
import ingot.status.host.HostRecord;
import ingot.status.report.BmcFault;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What {@code ingot diag} shows of a host. Exactly one of {@code bmc} and {@code bmcFault} is set.
 *
 * @param timeline the host's timeline since the start of its latest attempt
 */
public record HostReport(
        String host,
        HostRecord status,
        @Nullable String bmcAddress,
        @Nullable Diagnosis bmc,
        @Nullable BmcFault bmcFault,
        List<LogEntry> timeline) {}
