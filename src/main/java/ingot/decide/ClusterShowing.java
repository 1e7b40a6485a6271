package ingot.decide;

import ingot.decide.Waiting.Kind;
import ingot.status.ClusterRecord;
import ingot.status.ClusterRecord.Count;
import ingot.status.ClusterStage;
import ingot.status.Condition;
import ingot.status.Finding;
import ingot.status.Membership;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Puts what a cluster waits for into its record, without flapping. */
final class ClusterShowing {
    record Clock(boolean runs, @Nullable Instant due) {}

    private static final Duration LONGEST_BLIP = Duration.ofSeconds(30);
    private static final Duration WARNING = Duration.ofDays(30);

    /** By then every certificate has been looked at, so a later date means a renewal. */
    private static final Duration FIRST_LOOK = Duration.ofMinutes(2);

    private ClusterShowing() {}

    static Clock show(ClusterTurn t, @Nullable Waiting waiting) {
        certificates(t);
        version(t);
        String gates = Inputs.digest(t.cluster.readyWhen().stream()
                .map(gate -> Inputs.digest(gate, gate.apiVersion(), gate.condition(), gate.status(), gate.optional()))
                .toArray());
        if (waiting == null) {
            ready(t);
            t.r.gates = gates;
            return new Clock(false, null);
        }
        Duration allowed = t.in.desired().policy().timeouts().clusterReady();
        Instant blipEnds = t.in.since().plus(Durations.atMost(allowed.dividedBy(10), LONGEST_BLIP));
        boolean asBefore = t.r.phase == Phase.READY
                && gates.equals(t.r.gates)
                && Readiness.applied(t)
                && t.seats.stream().noneMatch(seat -> seat.expected() && !seat.at(Membership.Step.JOINED));
        boolean unchanged = waiting.kind() == Kind.LOOK
                ? asBefore || (t.r.phase != Phase.READY && t.r.remedy != null)
                : waiting.kind() == Kind.HEALTH && asBefore;
        if (unchanged && t.in.now().isBefore(blipEnds)) return new Clock(true, blipEnds);
        count(t, false);
        t.r.stage = stage(t.r.counts, waiting.reason());
        t.r.reason = waiting.reason();
        t.r.remedy = t.remedy(waiting.reason(), waiting.file());
        t.r.message = Text.plain(waiting.message());
        if (waiting.kind() == Kind.PERSON || waiting.kind() == Kind.HOSTS) {
            t.r.phase = waiting.kind() == Kind.HOSTS
                    ? underWay(t)
                    : waiting.reason() == Reason.INVALID_DOCUMENT ? Phase.INVALID : Phase.BLOCKED;
            return new Clock(false, null);
        }
        Instant deadline = t.in.since().plus(allowed);
        if (t.in.now().isBefore(deadline)
                && (t.r.phase != Phase.FAILED || waiting.reason() == Reason.APPLYING_COMPONENTS)) {
            t.r.phase = underWay(t);
            return new Clock(true, deadline);
        }
        t.r.phase = Phase.FAILED;
        t.r.message = Text.plain("Not Ready after " + Text.duration(allowed) + ". " + waiting.message());
        t.r.remedy = t.r.remedy.replaceFirst("^Wait, or s", "S").replaceFirst("^Wait, or l", "L")
                + " It still turns Ready once that is mended.";
        return new Clock(true, null);
    }

    /** By what has been reached, so that an outage of the API takes it back no stage. */
    private static ClusterStage stage(ClusterRecord.Counts counts, Reason reason) {
        if (counts.controlPlane().done() < counts.controlPlane().of()) return ClusterStage.CONTROL_PLANE;
        return counts.nodes().done() < counts.nodes().of() || reason == Reason.WAITING_FOR_NODES
                ? ClusterStage.NODES
                : ClusterStage.READINESS;
    }

    private static Phase underWay(ClusterTurn t) {
        return t.r.origin == null && t.r.founder == null ? Phase.PENDING : Phase.PROVISIONING;
    }

    private static void ready(ClusterTurn t) {
        count(t, true);
        long excluded = t.seats.stream()
                .filter(seat -> seat.host() != null && seat.excluded())
                .count();
        t.r.phase = Phase.READY;
        t.r.stage = null;
        t.r.reason = null;
        t.r.remedy = null;
        t.r.message = "It is Ready with " + Text.count(t.r.counts.nodes().done(), "host")
                + (excluded == 0 ? "." : ", and without " + Text.count((int) excluded, "excluded one") + ".");
    }

    private static void count(ClusterTurn t, boolean ready) {
        List<Seat> members = t.seats.stream().filter(Seat::expected).toList();
        List<Seat> controlPlane = members.stream().filter(Seat::controlPlane).toList();
        int components = t.cluster.components().isEmpty() ? 0 : 1;
        int checks = components + t.cluster.readyWhen().size();
        int passed = t.open()
                ? (Readiness.applied(t) ? components : 0) + Gates.holding(t.cluster.readyWhen(), t.view)
                : Math.min(checks, t.r.counts.checks().done());
        t.r.counts = new ClusterRecord.Counts(
                controlPlane.isEmpty()
                        ? new Count(t.r.origin == null ? 0 : 1, 1)
                        : new Count(
                                (int) controlPlane.stream().filter(Seat::inside).count(), controlPlane.size()),
                new Count(
                        (int) members.stream()
                                .filter(seat -> seat.at(Membership.Step.JOINED))
                                .count(),
                        members.size()),
                new Count(ready ? checks : passed, checks));
    }

    private static void version(ClusterTurn t) {
        List<String> running = Versions.running(t.seats);
        boolean whole = t.seats.stream()
                .noneMatch(seat -> seat.controlPlane() && seat.expected() && !seat.at(Membership.Step.JOINED));
        if (whole && Set.copyOf(running).size() == 1) t.r.version = running.get(0);
        Finding behind = Versions.refusal(t.cluster, t.seats);
        t.condition(
                Condition.VERSION_CURRENT, behind != null && behind.reason() == Reason.VERSION_BEHIND ? behind : null);
    }

    private static void certificates(ClusterTurn t) {
        Map.Entry<String, Instant> first = t.view.certificates().entrySet().stream()
                .min(Map.Entry.<String, Instant>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .orElse(null);
        if (first == null) return;
        Instant expires = first.getValue();
        boolean whole = t.view.live() && t.in.now().isAfter(t.in.watchedSince().plus(FIRST_LOOK));
        if (t.r.certificatesExpire != null && expires.isAfter(t.r.certificatesExpire) && !whole) return;
        t.r.certificatesExpire = expires;
        String when = (expires.isAfter(t.in.wallClock()) ? " expires at " : " expired at ") + expires + ".";
        t.condition(
                Condition.CERTIFICATES_CURRENT,
                expires.isAfter(t.in.wallClock().plus(WARNING))
                        ? null
                        : new Finding(Reason.CERTIFICATE_EXPIRING, "Of its certificates, " + first.getKey() + when));
    }
}
