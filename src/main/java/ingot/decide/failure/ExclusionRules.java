package ingot.decide.failure;

import static java.util.Objects.requireNonNull;

import ingot.decide.cluster.ClusterHost;
import ingot.decide.disruption.EtcdQuorum;
import ingot.decide.failure.FailureAction.Kind;
import ingot.decide.wipe.WipeReason;
import ingot.fleet.Answer;
import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.fleet.Member;
import ingot.fleet.Policy;
import ingot.fleet.Problem;
import ingot.status.Reason;
import ingot.status.host.Failure;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.Milestone;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether each failed host is tried again, asked about or excluded. The decision follows {@code onFailure},
 * within limits that depend on the rest of the fleet.
 */
public final class ExclusionRules {
    /**
     * The decisions for all failed hosts.
     *
     * @param actions what to do with each failed host, by name
     * @param shared one problem for each fault that a group of hosts shares
     * @param cancelledBy the failed host because of which no install may start; null if installs may start
     */
    public record Outcome(
            Map<String, FailureAction> actions,
            List<Problem> shared,
            @Nullable String cancelledBy) {}

    private final DesiredState desired;
    private final Map<String, HostRecord> records;
    private final Set<String> beingExcluded = new HashSet<>();
    private final Policy policy;
    private final Map<String, FailureAction> actions = new HashMap<>();
    private @Nullable String cancelledBy;
    private int exclusionsLeft;

    private ExclusionRules(DesiredState desired, Map<String, HostRecord> records) {
        this.records = records;
        this.desired = desired;
        this.policy = desired.policy();
    }

    public static Outcome decide(DesiredState desired, Map<String, HostRecord> records) {
        List<SharedFaults.Member> members = new ArrayList<>();
        int excluded = (int) records.values().stream()
                .filter(record -> record.excluded() != null && !record.has(Mark.UNDECLARED))
                .count();
        for (Host host : desired.hosts().values()) {
            HostRecord record = records.get(host.name());
            if (record != null
                    && record.excluded() == null
                    && !record.has(Mark.IN_CONFLICT)
                    && host.state() != Host.State.PAUSED) members.add(new SharedFaults.Member(host, record));
        }
        List<SharedFaults.Member> failed = members.stream()
                .filter(member -> member.record().failure() != null)
                .toList();
        if (failed.isEmpty()) return new Outcome(Map.of(), List.of(), null);

        ExclusionRules rules = new ExclusionRules(desired, records);
        int declared = desired.hosts().size() + desired.invalidHosts().size();
        rules.exclusionsLeft = Math.max(1, rules.policy.maxExcluded().of(declared)) - excluded;
        SharedFaults shared = new SharedFaults(desired, members);
        for (SharedFaults.Member member : failed)
            rules.actions.put(member.host().name(), rules.chooseAction(member, shared));
        return new Outcome(rules.actions, shared.problems(), rules.cancelledBy);
    }

    /**
     * Whether the host's cluster can do without it. A control-plane host can go only if most of the declared control
     * plane remains, and the host is not the only one that runs the cluster.
     */
    private boolean dispensable(Host host) {
        Member member = host.member();
        if (member == null || !member.controlPlane()) return true;
        List<ClusterHost> clusterHosts = ClusterHost.among(member.cluster(), desired, records).stream()
                .filter(ClusterHost::controlPlane)
                .toList();
        List<ClusterHost> others = clusterHosts.stream()
                .filter(clusterHost -> !clusterHost.name().equals(host.name()))
                .toList();
        int more = 1
                + (int) others.stream()
                        .filter(clusterHost -> beingExcluded.contains(clusterHost.name()) || justExcluded(clusterHost))
                        .count();
        boolean runsItAlone = clusterHosts.stream().anyMatch(ClusterHost::inside)
                && others.stream().noneMatch(clusterHost -> clusterHost.inside() && !clusterHost.excluded());
        return !runsItAlone && EtcdQuorum.majorityRemains(clusterHosts, more);
    }

    /** Whether the repository excludes the host, although its record does not show that yet. */
    private boolean justExcluded(ClusterHost clusterHost) {
        return !clusterHost.excluded()
                && ExclusionLookup.filed(
                                desired,
                                clusterHost.name(),
                                clusterHost.record().formerNames())
                        != null;
    }

    private static FailureAction retry(Failure failure, String note) {
        if (failure.reason() == Reason.BURN_IN_FAILED)
            return FailureAction.of(Kind.STOP, "To test the host again, run ingot retry {host}.");
        // A host with an init that was not undone is never started, so another try would end the same way.
        return failure.reason() == Reason.INIT_NOT_UNDONE
                ? FailureAction.of(Kind.STOP, "")
                : FailureAction.of(Kind.RETRY, note);
    }

    private FailureAction chooseAction(SharedFaults.Member member, SharedFaults shared) {
        HostRecord record = member.record();
        Failure failure = requireNonNull(record.failure());
        String name = member.host().name();
        if (failure.reason().kind == Reason.Kind.NEEDS_PERSON) return FailureAction.of(Kind.STOP, "");
        if (failure.reason().kind == Reason.Kind.OURS)
            return FailureAction.of(Kind.RETRY, "The host will be tried again.");

        // The host waits for a person to confirm a forced power-off. An exclusion would hide that request, and more
        // tries would only make commits.
        if (RetryRules.awaitsConsentToForce(failure, policy)) return FailureAction.of(Kind.STOP, "");

        Policy.OnFailure onFailure = policy.onFailure();
        boolean unattended = onFailure == Policy.OnFailure.EXCLUDE || onFailure == Policy.OnFailure.RETRY;
        SharedFaults.Group group = shared.groupOf(name);
        if (group != null && unattended && failure.held().isEmpty()) return group.actionFor(name, policy);
        // A part that has failed its test once is not made sound by passing the next.
        boolean triesLeft = failure.tries() <= policy.retries() && failure.reason() != Reason.BURN_IN_FAILED;
        if (triesLeft || record.activeAttempt() != null) {
            return FailureAction.of(
                    Kind.RETRY, "The host has used %d of %d tries.".formatted(failure.tries(), policy.retries() + 1L));
        }

        Answer answer = desired.answers().get(name);
        // An answer that was there before this failure belongs to an earlier failure.
        boolean cancelled = answer != null
                && answer.action() == Answer.Choice.CANCEL
                && !answer.time().equals(failure.inputs().cancel());
        if (onFailure == Policy.OnFailure.CANCEL || cancelled) {
            if (cancelledBy == null) cancelledBy = name;
            return FailureAction.of(
                    Kind.STOP, "No install starts until someone runs ingot retry {host} or excludes that host.");
        }
        if (onFailure == Policy.OnFailure.ASK) {
            return FailureAction.of(
                    Kind.ASK,
                    "Retry, exclude or cancel? Answer in ingot watch, or run ingot retry {host} or ingot exclude {host}.");
        }
        if (onFailure == Policy.OnFailure.RETRY) return retry(failure, "The host will be tried again.");
        if (record.has(Mark.WAS_READY)
                || (record.install() != null
                        && !record.install().awaitsBoot()
                        && failure.missed() != Milestone.JOINED
                        && !WipeReason.awaitsJoin(member.host(), record))) {
            return FailureAction.of(
                    Kind.STOP,
                    "{host} has worked before, so ingot does not exclude it. To try again, run ingot retry {host}.");
        }
        if (failure.shared() || shared.mayYetShare(name))
            return FailureAction.of(Kind.DEFER, "Waiting to see whether similar hosts fail in the same way.");
        if (!dispensable(member.host()))
            return retry(failure, "The control plane can't do without this host, so it will be tried again.");
        if (exclusionsLeft-- > 0) {
            beingExcluded.add(name);
            return FailureAction.of(Kind.EXCLUDE, "");
        }
        return retry(failure, "maxExcluded is reached, so the host will be tried again.");
    }
}
