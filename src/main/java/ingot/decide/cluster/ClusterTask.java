package ingot.decide.cluster;

import ingot.decide.disruption.EtcdRules;
import ingot.decide.disruption.EvictionRules;
import ingot.status.cluster.ClusterChange;

/**
 * A change to make in a cluster. A change that can destroy data becomes a task only with the permission of its own
 * rules.
 */
public sealed interface ClusterTask {
    ClusterChange change();

    record Drain(EvictionRules.Allowed permission) implements ClusterTask {
        @Override
        public ClusterChange change() {
            return permission.change();
        }
    }

    record RemoveEtcdMember(EtcdRules.Allowed permission) implements ClusterTask {
        @Override
        public ClusterChange change() {
            return permission.change();
        }
    }

    record Harmless(ClusterChange change) implements ClusterTask {
        public Harmless {
            if (change instanceof ClusterChange.Drain || change instanceof ClusterChange.RemoveEtcdMember)
                throw new IllegalArgumentException(change + " needs the permission of its rules");
        }
    }
}
