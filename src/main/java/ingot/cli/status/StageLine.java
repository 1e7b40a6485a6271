package ingot.cli.status;

import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.cluster.ClusterRecord.Count;
import ingot.status.cluster.ClusterRecord.Counts;
import ingot.status.cluster.ClusterStage;
import ingot.status.host.Failure;
import ingot.status.host.HostRecord;
import ingot.status.host.Milestone;
import ingot.status.host.Stage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One line of {@code watch}, which counts the hosts, or the checks of clusters, that have passed a stage. */
record StageLine(String title, int passed, int total, State state) {
    /** How a stage stands. If its hosts or clusters differ, the line shows the state that is declared first. */
    enum State {
        RUNNING,
        FAILED,
        /** The stage gets no further by itself, although nothing has failed. A held step is one such case. */
        NEEDS_ATTENTION,
        DONE;

        static State ofAll(Stream<State> states) {
            return states.min(Comparator.naturalOrder()).orElse(DONE);
        }
    }

    private record HostStep(String title, Predicate<HostRecord> concerns, Predicate<HostRecord> passed) {
        /** Counts the hosts. One that was excluded earlier counts only for the stages that it has passed. */
        StageLine count(Map<String, HostRecord> hosts, Set<String> excludedEarlier) {
            int past = (int) hosts.values().stream().filter(passed).count();
            List<HostRecord> left = hosts.entrySet().stream()
                    .filter(host -> !excludedEarlier.contains(host.getKey()))
                    .map(Map.Entry::getValue)
                    .filter(passed.negate().and(concerns).and(host -> !leftAsDeclared(host)))
                    .toList();
            State state = State.ofAll(left.stream().map(StageLine::unfinished));

            return new StageLine(title, past, past + left.size(), state);
        }
    }

    /** The stages of a host, in order. They count milestones and not the latest probe, so that no count falls. */
    private static final List<HostStep> STAGES = List.of(
            new HostStep(
                    "BMC connectivity", host -> true, host -> host.progress().atLeast(Milestone.BMC_REACHED)),
            new HostStep("OS installation via PXE", StageLine::wantsSystem, StageLine::installed));

    private static final Set<Reason> AROUND_A_RESTART =
            Set.of(Reason.REBOOTING, Reason.HOST_NOT_BACK, Reason.FLASHING, Reason.FLASH_FAILED, Reason.RESCUE_ENDED);

    /** A stage of a cluster. Its line adds up the counts of all clusters. */
    private record ClusterStep(String title, ClusterStage stage, Function<Counts, Count> count) {
        StageLine count(List<ClusterProgress> clusters) {
            int passed = 0;
            int total = 0;
            List<State> states = new ArrayList<>();
            for (ClusterProgress cluster : clusters) {
                Count own = count.apply(cluster.record().counts());
                passed += own.done();
                total += own.of();
                boolean stoppedHere = cluster.troubled() && cluster.record().stage() == stage;
                if (own.done() < own.of() || stoppedHere) states.add(unfinished(cluster));
            }
            return new StageLine(title, passed, total, State.ofAll(states.stream()));
        }
    }

    private static final List<ClusterStep> CLUSTER_STAGES = List.of(
            new ClusterStep("Kubernetes bring-up", ClusterStage.CONTROL_PLANE, Counts::controlPlane),
            new ClusterStep("Cluster health", ClusterStage.NODES, Counts::nodes),
            new ClusterStep("Components", ClusterStage.READINESS, Counts::checks));

    /** Returns a line for each stage that has something to count. */
    static List<StageLine> of(StatusView view) {
        Map<String, HostRecord> declared = new HashMap<>(view.hosts());
        declared.values().removeIf(host -> host.reason() == Reason.NOT_DECLARED);
        List<ClusterProgress> clusters = view.clusterProgress().stream()
                .filter(cluster -> cluster.record().reason() != Reason.NOT_DECLARED)
                .toList();
        return Stream.concat(
                        STAGES.stream().map(stage -> stage.count(declared, view.excludedEarlier())),
                        CLUSTER_STAGES.stream().map(stage -> stage.count(clusters)))
                .filter(line -> line.total > 0)
                .toList();
    }

    /** Returns the state of a stage that the host has yet to pass. */
    private static State unfinished(HostRecord host) {
        if (StatusView.busy(host)) return State.RUNNING;
        return host.phase() == Phase.EXCLUDED || hasFailed(host) ? State.FAILED : State.NEEDS_ATTENTION;
    }

    /** Returns the state of a stage that the cluster has yet to pass. A cluster does not wait for excluded members. */
    private static State unfinished(ClusterProgress cluster) {
        if (cluster.busy() || cluster.hasMovingHosts()) return State.RUNNING;
        boolean failed = cluster.record().phase() == Phase.FAILED
                || cluster.members().values().stream().anyMatch(StageLine::hasFailed);
        return failed ? State.FAILED : State.NEEDS_ATTENTION;
    }

    /** Returns whether the host is stopped by a failed try. A try that only ended at a held step has not failed. */
    private static boolean hasFailed(HostRecord host) {
        Failure failure = host.failure();
        if (failure != null && !failure.held().isEmpty()) return false;
        return host.phase() == Phase.FAILED
                || (host.phase() == Phase.BLOCKED && failure != null && failure.reason() == host.reason());
    }

    private static boolean leftAsDeclared(HostRecord host) {
        return host.reason() != null && host.reason().kind == Reason.Kind.AS_DECLARED;
    }

    private static boolean wantsSystem(HostRecord host) {
        return host.phase() != Phase.READY
                && (host.declared() == null || host.declared().profile() != null);
    }

    /** Returns whether the host is installed. An install that is about to be replaced does not count. */
    private static boolean installed(HostRecord host) {
        return StatusView.hasSystem(host)
                && (host.phase() == Phase.READY
                        || host.stage() == Stage.JOIN
                        || (host.failure() != null && host.failure().missed() == Milestone.JOINED)
                        || (host.phase() == Phase.PENDING && host.reason() == Reason.CHANGING_POWER)
                        || host.reason() == Reason.POWER_DRIFT
                        || host.phase() == Phase.INVALID
                        || leftAsDeclared(host)
                        || keepsItsSystem(host));
    }

    /** Returns whether the host is out of service for work that writes no disk, such as a reboot or a flash. */
    private static boolean keepsItsSystem(HostRecord host) {
        return (host.reason() != null && AROUND_A_RESTART.contains(host.reason()))
                || (host.departure() != null && !host.departure().purpose().wipes());
    }

    String counted() {
        return "➤ %s (%d/%d)".formatted(title, passed, total);
    }
}
