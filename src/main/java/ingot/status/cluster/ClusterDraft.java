package ingot.status.cluster;

import ingot.status.Condition;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.host.Target;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A mutable copy of a {@link ClusterRecord}, which a decision changes and then builds into the next record. */
public final class ClusterDraft {
    public Phase phase;
    public @Nullable ClusterStage stage;
    public @Nullable Reason reason;
    public String message;
    public @Nullable String remedy;
    public List<Condition> conditions;
    public @Nullable String endpoint;
    public @Nullable String version;
    public ClusterRecord.Counts counts;
    public List<ClusterRecord.PendingCsr> pendingCsrs;
    public @Nullable Instant certificatesExpire;
    public ClusterRecord.@Nullable Origin origin;
    public ClusterRecord.@Nullable Founder founder;
    public @Nullable String applied;
    public @Nullable String gates;
    public List<Target> mayLose;
    public @Nullable String changedLast;
    public Map<String, String> foundedWith;

    public ClusterDraft(ClusterRecord from) {
        phase = from.phase();
        stage = from.stage();
        reason = from.reason();
        message = from.message();
        remedy = from.remedy();
        conditions = from.conditions();
        endpoint = from.endpoint();
        version = from.version();
        counts = from.counts();
        pendingCsrs = from.pendingCsrs();
        certificatesExpire = from.certificatesExpire();
        origin = from.origin();
        founder = from.founder();
        applied = from.applied();
        gates = from.gates();
        mayLose = from.mayLose();
        changedLast = from.changedLast();
        foundedWith = from.foundedWith();
    }

    /** Sets the condition of that type, or removes it if {@code condition} is null. */
    public void condition(String type, @Nullable Condition condition) {
        conditions = Condition.replace(conditions, type, condition);
    }

    public ClusterRecord build() {
        return new ClusterRecord(
                phase,
                stage,
                reason,
                message,
                remedy,
                conditions,
                endpoint,
                version,
                counts,
                pendingCsrs,
                certificatesExpire,
                origin,
                founder,
                applied,
                gates,
                mayLose,
                changedLast,
                foundedWith);
    }
}
