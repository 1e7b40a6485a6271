package ingot.daemon;

import ingot.bmc.Diagnosis;
import ingot.status.host.HostRecord;
import ingot.status.report.BmcFault;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What {@code diag} shows. It has either {@code bmc} or {@code bmcFault}.
 *
 * @param timeline from the start of the latest attempt
 */
public record HostReport(
        String host,
        HostRecord status,
        @Nullable String bmcAddress,
        @Nullable Diagnosis bmc,
        @Nullable BmcFault bmcFault,
        List<LogEntry> timeline) {}
