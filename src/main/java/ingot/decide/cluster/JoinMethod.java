package ingot.decide.cluster;

import ingot.decide.Action;
import ingot.decide.HostContext;
import ingot.fleet.Member;
import ingot.status.Finding;
import ingot.status.host.HostRecord;
import org.jspecify.annotations.Nullable;

/** The way in which an installed host joins its cluster. */
public interface JoinMethod {
    /** Does the cluster's part: gives the joining hosts their credentials, and approves their requests. */
    void admit(ClusterContext context);

    /** Does the host's part: returns the next step of an attempt that is in its join stage. */
    Action advance(JoinStage join);

    /**
     * Returns why a member must not be installed now, or null if it may be. {@code cluster} is null until the cluster's
     * first decision.
     */
    @Nullable
    Finding obstacleToInstall(HostContext context, Member member, @Nullable ClusterState cluster);

    /** A method by which ingot starts a program on the host, and must then keep track of that run. */
    interface WithRuns extends JoinMethod {
        /** Records what a report or a power reading shows about a join, even for a host that ingot must leave alone. */
        void noteEvidence(HostContext context);

        /** Whether a join that was given up may still be running on the host. */
        boolean mayStillRun(HostRecord record);

        /** Returns why the host's installed system must not be started, or null if it may be. */
        @Nullable
        Finding obstacleToBoot(HostContext context);
    }
}
