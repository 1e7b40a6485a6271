package ingot.decide.attempt;

import ingot.decide.Action;
import ingot.decide.HostContext;
import ingot.fleet.Host;
import ingot.status.Finding;
import ingot.status.host.Attempt;
import ingot.status.host.HostRecord;
import ingot.status.report.Call;
import org.jspecify.annotations.Nullable;

/**
 * The part of an attempt that depends on its purpose. Power and network boot are the same for every job, and are in
 * {@link AttemptSteps}. A new {@link Attempt.Purpose} does not compile until {@link #of} gives it a job, and only a
 * {@link DiskJob} can order a write.
 */
public sealed interface AttemptJob permits DiskJob, FirstBootJob, RescueJob {
    static AttemptJob of(Attempt attempt) {
        return switch (attempt.purpose()) {
            case INSTALL -> new InstallJob();
            case ERASE -> new EraseJob();
            case RESCUE -> new RescueJob();
            case BOOT -> new FirstBootJob();
        };
    }

    /** Whether the documents still ask for this job. The caller has checked that they name the same machine. */
    boolean stillWanted(Host host, HostRecord record, Attempt attempt);

    /**
     * Returns what the job still lacks, or null if it lacks nothing. No running machine is stopped for a job that lacks
     * something.
     */
    @Nullable
    Finding obstacle(HostContext context, Host host);

    /** Takes the next step once the installer has called in. {@code call} is null if no call waits for an answer. */
    Action atInstaller(HostContext context, Host host, Attempt attempt, @Nullable Call call);

    /** Puts the attempt's progress into the host's status. */
    void show(HostContext context, Attempt attempt);
}
