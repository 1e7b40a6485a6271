package ingot.decide.cluster;

import ingot.decide.Durations;
import ingot.decide.cluster.ClusterBlocker.Kind;
import ingot.decide.drift.InputDigests;
import ingot.status.Condition;
import ingot.status.Finding;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.Text;
import ingot.status.cluster.ClusterRecord;
import ingot.status.cluster.ClusterRecord.Count;
import ingot.status.cluster.ClusterStage;
import ingot.status.host.Membership;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Puts what a cluster waits for into its record, in such a way that a passing fault does not make the status flap. */
final class ClusterStatusRules {
    record Clock(boolean runs, @Nullable Instant due) {}

    private static final Duration LONGEST_BLIP = Duration.ofSeconds(30);
    private static final Duration WARNING = Duration.ofDays(30);

    /** Every certificate has been read within this time of watching, so a later expiry after that means a renewal. */
    private static final Duration ALL_CERTIFICATES_READ = Duration.ofMinutes(2);

    private ClusterStatusRules() {}

    static Clock show(ClusterContext context, @Nullable ClusterBlocker waiting) {
        certificates(context);
        version(context);
        String gates = InputDigests.digest(context.cluster.readyWhen().stream()
                .map(gate ->
                        InputDigests.digest(gate, gate.apiVersion(), gate.condition(), gate.status(), gate.optional()))
                .toArray());
        if (waiting == null) {
            ready(context);
            context.draft.gates = gates;
            return new Clock(false, null);
        }
        Duration allowed = context.situation.desired().policy().timeouts().clusterReady();
        Instant blipEnds = context.situation.since().plus(Durations.atMost(allowed.dividedBy(10), LONGEST_BLIP));
        boolean asBefore = context.draft.phase == Phase.READY
                && gates.equals(context.draft.gates)
                && ClusterReadiness.applied(context)
                && context.hosts.stream()
                        .noneMatch(clusterHost -> clusterHost.expected() && !clusterHost.at(Membership.Step.JOINED));
        boolean unchanged = waiting.kind() == Kind.FIRST_ANSWER
                ? asBefore || (context.draft.phase != Phase.READY && context.draft.remedy != null)
                : waiting.kind() == Kind.HEALTH && asBefore;
        if (unchanged && context.situation.now().isBefore(blipEnds)) return new Clock(true, blipEnds);
        count(context, false);
        context.draft.stage = stage(context.draft.counts, waiting.reason());
        context.draft.reason = waiting.reason();
        context.draft.remedy = context.remedy(waiting.reason(), waiting.file());
        context.draft.message = Text.plain(waiting.message());
        if (waiting.kind() == Kind.PERSON || waiting.kind() == Kind.HOSTS) {
            context.draft.phase = waiting.kind() == Kind.HOSTS
                    ? underWay(context)
                    : waiting.reason() == Reason.INVALID_DOCUMENT ? Phase.INVALID : Phase.BLOCKED;
            return new Clock(false, null);
        }
        Instant deadline = context.situation.since().plus(allowed);
        if (context.situation.now().isBefore(deadline)
                && (context.draft.phase != Phase.FAILED || waiting.reason() == Reason.APPLYING_COMPONENTS)) {
            context.draft.phase = underWay(context);
            return new Clock(true, deadline);
        }
        context.draft.phase = Phase.FAILED;
        context.draft.message = Text.plain("Not Ready after " + Text.duration(allowed) + ". " + waiting.message());
        // Once the deadline has passed, the remedy must no longer advise waiting.
        context.draft.remedy = context.draft
                        .remedy
                        .replaceFirst("^Wait, or s", "S")
                        .replaceFirst("^Wait, or l", "L") + " The cluster still turns Ready once that is fixed.";
        return new Clock(true, null);
    }

    /**
     * Returns the stage by what the cluster has reached, so that an outage of the API does not take it back a stage.
     */
    private static ClusterStage stage(ClusterRecord.Counts counts, Reason reason) {
        if (counts.controlPlane().done() < counts.controlPlane().of()) return ClusterStage.CONTROL_PLANE;
        return counts.nodes().done() < counts.nodes().of() || reason == Reason.WAITING_FOR_NODES
                ? ClusterStage.NODES
                : ClusterStage.READINESS;
    }

    private static Phase underWay(ClusterContext context) {
        return context.draft.origin == null && context.draft.founder == null ? Phase.PENDING : Phase.PROVISIONING;
    }

    private static void ready(ClusterContext context) {
        count(context, true);
        long excluded = context.hosts.stream()
                .filter(clusterHost -> clusterHost.host() != null && clusterHost.excluded())
                .count();
        context.draft.phase = Phase.READY;
        context.draft.stage = null;
        context.draft.reason = null;
        context.draft.remedy = null;
        context.draft.message = "The cluster is Ready with "
                + Text.count(context.draft.counts.nodes().done(), "host")
                + (excluded == 0 ? "." : ", and without " + Text.count((int) excluded, "excluded host") + ".");
    }

    private static void count(ClusterContext context, boolean ready) {
        List<ClusterHost> members =
                context.hosts.stream().filter(ClusterHost::expected).toList();
        List<ClusterHost> controlPlane =
                members.stream().filter(ClusterHost::controlPlane).toList();
        int components = context.cluster.components().isEmpty() ? 0 : 1;
        int checks = components + context.cluster.readyWhen().size();
        int passed = context.open()
                ? (ClusterReadiness.applied(context) ? components : 0)
                        + ReadinessGates.countMet(context.cluster.readyWhen(), context.view)
                : Math.min(checks, context.draft.counts.checks().done());
        context.draft.counts = new ClusterRecord.Counts(
                controlPlane.isEmpty()
                        ? new Count(context.draft.origin == null ? 0 : 1, 1)
                        : new Count(
                                (int) controlPlane.stream()
                                        .filter(ClusterHost::inside)
                                        .count(),
                                controlPlane.size()),
                new Count(
                        (int) members.stream()
                                .filter(clusterHost -> clusterHost.at(Membership.Step.JOINED))
                                .count(),
                        members.size()),
                new Count(ready ? checks : passed, checks));
    }

    private static void version(ClusterContext context) {
        List<String> running = VersionSkew.running(context.hosts);
        boolean whole = context.hosts.stream()
                .noneMatch(clusterHost -> clusterHost.controlPlane()
                        && clusterHost.expected()
                        && !clusterHost.at(Membership.Step.JOINED));
        if (whole && Set.copyOf(running).size() == 1) context.draft.version = running.get(0);
        Finding behind = VersionSkew.refusal(context.cluster, context.hosts);
        context.condition(
                Condition.VERSION_CURRENT, behind != null && behind.reason() == Reason.VERSION_BEHIND ? behind : null);
    }

    private static void certificates(ClusterContext context) {
        Map.Entry<String, Instant> first = context.view.certificates().entrySet().stream()
                .min(Map.Entry.<String, Instant>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .orElse(null);
        if (first == null) return;
        Instant expires = first.getValue();
        boolean whole = context.view.live()
                && context.situation
                        .now()
                        .isAfter(context.situation.watchedSince().plus(ALL_CERTIFICATES_READ));
        if (context.draft.certificatesExpire != null && expires.isAfter(context.draft.certificatesExpire) && !whole)
            return;
        context.draft.certificatesExpire = expires;
        String when =
                (expires.isAfter(context.situation.wallClock()) ? " expires at " : " expired at ") + expires + ".";
        context.condition(
                Condition.CERTIFICATES_CURRENT,
                expires.isAfter(context.situation.wallClock().plus(WARNING))
                        ? null
                        : new Finding(
                                Reason.CERTIFICATE_EXPIRING,
                                "Of the cluster's certificates, " + first.getKey() + when));
    }
}
