package ingot.decide.disruption;

import ingot.fleet.Cluster;
import ingot.status.cluster.NodeContents;
import ingot.status.host.Target;
import java.time.Instant;
import java.util.List;

/** Gives the tests against a real cluster access to the package-private {@link EvictionRules}. */
public final class DrainVerdicts {
    private DrainVerdicts() {}

    /** Returns the names of the targets for which a wipe of that Node is held, under the default settings. */
    public static List<String> holding(NodeContents contents) {
        EvictionRules.Verdict verdict = EvictionRules.judge(
                new EvictionRules.Request("node", "uid", true, false, true),
                Cluster.Drain.HOLD,
                DrainProgress.after(null, contents, Instant.EPOCH),
                target -> false);
        return verdict instanceof EvictionRules.Held held
                ? held.losses().stream().map(Target::name).toList()
                : List.of();
    }
}
