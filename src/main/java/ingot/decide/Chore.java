package ingot.decide;

import ingot.status.ClusterChange;

/** A change to make in a cluster. One that can destroy data is a chore only as the permission of its own rules. */
public sealed interface Chore {
    ClusterChange change();

    record Drain(DrainRules.Allowed permission) implements Chore {
        @Override
        public ClusterChange change() {
            return permission.change();
        }
    }

    record RemoveEtcdMember(EtcdRules.Allowed permission) implements Chore {
        @Override
        public ClusterChange change() {
            return permission.change();
        }
    }

    record Harmless(ClusterChange change) implements Chore {
        public Harmless {
            if (change instanceof ClusterChange.Drain || change instanceof ClusterChange.RemoveEtcdMember)
                throw new IllegalArgumentException(change + " needs the permission of its rules");
        }
    }
}
