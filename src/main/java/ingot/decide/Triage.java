package ingot.decide;

import static java.util.Objects.requireNonNull;

import ingot.decide.Ruling.Kind;
import ingot.fleet.Answer;
import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.fleet.Member;
import ingot.fleet.Policy;
import ingot.fleet.Problem;
import ingot.status.Failure;
import ingot.status.HostRecord;
import ingot.status.HostRecord.Mark;
import ingot.status.Milestone;
import ingot.status.Reason;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Weighs each failed host against the rest: it is tried again, asked about, or excluded, as {@code onFailure} and the guards say. */
public final class Triage {
    /**
     * The rulings.
     *
     * @param shared one problem for each fault that a group shares
     * @param cancelledBy the failed host for whose sake no install starts
     */
    public record Outcome(
            Map<String, Ruling> rulings,
            List<Problem> shared,
            @Nullable String cancelledBy) {}

    private final DesiredState desired;
    private final Map<String, HostRecord> records;
    private final Set<String> leaving = new HashSet<>();
    private final Policy policy;
    private final Map<String, Ruling> rulings = new HashMap<>();
    private @Nullable String cancelledBy;
    private int exclusionsLeft;

    private Triage(DesiredState desired, Map<String, HostRecord> records) {
        this.records = records;
        this.desired = desired;
        this.policy = desired.policy();
    }

    public static Outcome decide(DesiredState desired, Map<String, HostRecord> records) {
        List<SharedFaults.Member> members = new ArrayList<>();
        int excluded = (int) records.values().stream()
                .filter(record -> record.excluded() != null && record.reason() != Reason.NOT_DECLARED)
                .count();
        for (Host host : desired.hosts().values()) {
            HostRecord record = records.get(host.name());
            if (record != null && record.excluded() == null && host.state() != Host.State.PAUSED)
                members.add(new SharedFaults.Member(host, record));
        }
        List<SharedFaults.Member> failed = members.stream()
                .filter(member -> member.record().failure() != null)
                .toList();
        if (failed.isEmpty()) return new Outcome(Map.of(), List.of(), null);

        Triage triage = new Triage(desired, records);
        int declared = desired.hosts().size() + desired.invalidHosts().size();
        triage.exclusionsLeft = Math.max(1, triage.policy.maxExcluded().of(declared)) - excluded;
        SharedFaults shared = new SharedFaults(desired, members);
        for (SharedFaults.Member member : failed)
            triage.rulings.put(member.host().name(), triage.rule(member, shared));
        return new Outcome(triage.rulings, shared.problems(), triage.cancelledBy);
    }

    /** A control-plane host is, while most of those declared remain and it is not the only one that holds the cluster. */
    private boolean dispensable(Host host) {
        Member member = host.member();
        if (member == null || !member.controlPlane()) return true;
        List<Seat> seats = Seat.among(member.cluster(), desired, records).stream()
                .filter(Seat::controlPlane)
                .toList();
        List<Seat> others =
                seats.stream().filter(seat -> !seat.name().equals(host.name())).toList();
        int more = 1
                + (int) others.stream()
                        .filter(seat -> leaving.contains(seat.name()) || justExcluded(seat))
                        .count();
        boolean holdsItAlone = seats.stream().anyMatch(Seat::inside)
                && others.stream().noneMatch(seat -> seat.inside() && !seat.excluded());
        return !holdsItAlone && Quorum.majorityRemains(seats, more);
    }

    /** Its record has not followed the new revision yet. */
    private boolean justExcluded(Seat seat) {
        return !seat.excluded()
                && Exclusions.filed(desired, seat.name(), seat.record().formerNames()) != null;
    }

    private static Ruling retry(Failure failure, String note) {
        // It is not even started, so no further try can end otherwise.
        return failure.reason() == Reason.INIT_NOT_UNDONE ? Ruling.of(Kind.STOP, "") : Ruling.of(Kind.RETRY, note);
    }

    private Ruling rule(SharedFaults.Member member, SharedFaults shared) {
        HostRecord record = member.record();
        Failure failure = requireNonNull(record.failure());
        String name = member.host().name();
        if (failure.reason().kind == Reason.Kind.NEEDS_PERSON) return Ruling.of(Kind.STOP, "");
        if (failure.reason().kind == Reason.Kind.OURS) return Ruling.of(Kind.RETRY, "It will be tried again.");

        // An exclusion would hide the confirmation that the remedy asks for, and endless tries would never be quiet.
        if (Failures.awaitsConsentToForce(failure, policy)) return Ruling.of(Kind.STOP, "");

        Policy.OnFailure onFailure = policy.onFailure();
        boolean unattended = onFailure == Policy.OnFailure.EXCLUDE || onFailure == Policy.OnFailure.RETRY;
        SharedFaults.Group group = shared.groupOf(name);
        if (group != null && unattended && failure.held().isEmpty()) return group.rulingFor(name, policy);
        if (failure.tries() <= policy.retries() || record.activeAttempt() != null) {
            return Ruling.of(
                    Kind.RETRY, "It has used %d of %d tries.".formatted(failure.tries(), policy.retries() + 1L));
        }

        Answer answer = desired.answers().get(name);
        // One that was there before the failure answered an earlier one.
        boolean cancelled = answer != null
                && answer.action() == Answer.Choice.CANCEL
                && !answer.time().equals(failure.inputs().cancel());
        if (onFailure == Policy.OnFailure.CANCEL || cancelled) {
            if (cancelledBy == null) cancelledBy = name;
            return Ruling.of(Kind.STOP, "No install starts until someone runs ingot retry {host} or excludes it.");
        }
        if (onFailure == Policy.OnFailure.ASK) {
            return Ruling.of(
                    Kind.ASK,
                    "Retry, exclude or cancel? Answer in ingot watch, or run ingot retry {host} or ingot exclude {host}.");
        }
        if (onFailure == Policy.OnFailure.RETRY) return retry(failure, "It will be tried again.");
        if (record.has(Mark.WAS_READY)
                || (record.install() != null
                        && !record.install().awaitsBoot()
                        && failure.missed() != Milestone.JOINED
                        && !Grounds.awaitsJoin(member.host(), record))) {
            return Ruling.of(
                    Kind.STOP, "It has been Ready, so it is not excluded. To try again, run ingot retry {host}.");
        }
        if (failure.shared() || shared.mayYetShare(name))
            return Ruling.of(Kind.DEFER, "Waiting to see whether its neighbours fail alike.");
        if (!dispensable(member.host()))
            return retry(failure, "Its control plane can't do without it, so it will be tried again.");
        if (exclusionsLeft-- > 0) {
            leaving.add(name);
            return Ruling.of(Kind.EXCLUDE, "");
        }
        return retry(failure, "maxExcluded is reached, so it will be tried again.");
    }
}
