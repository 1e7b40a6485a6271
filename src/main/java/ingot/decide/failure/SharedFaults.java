package ingot.decide.failure;

import static java.util.Objects.requireNonNull;

import ingot.decide.bmc.BmcPolling;
import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.fleet.Policy;
import ingot.fleet.Problem;
import ingot.fleet.Profile;
import ingot.fleet.SourceLocation;
import ingot.status.Reason;
import ingot.status.Text;
import ingot.status.host.Failure;
import ingot.status.host.HostRecord;
import ingot.status.host.Milestone;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds the faults that a whole rack, a whole profile or all users of one secret have in common. */
final class SharedFaults {
    private static final String OF_A_SECRET = "that use the secret";
    private static final int SMALLEST_GROUP = 3;

    record Member(Host host, HostRecord record) {
        Failure failure() {
            return requireNonNull(record.failure());
        }

        boolean passed(Milestone milestone) {
            return milestone == Milestone.BMC_REACHED
                    ? record.bmcAnswers()
                    : record.progress().atLeast(milestone);
        }
    }

    /**
     * Hosts that fail for the same reason, while no host of their rack, profile or secret has got past that point. Only
     * the leader retries.
     */
    record Group(String label, List<Member> alike, String leader, Instant latest) {
        FailureAction actionFor(String name, Policy policy) {
            String note =
                    "%d hosts %s fail in the same way, which points to a shared cause. ingot excludes none of them, and retries one at a time."
                            .formatted(alike.size(), label);
            if (!name.equals(leader)) return new FailureAction(FailureAction.Kind.DEFER, note, true, null);
            Failure failure = alike.get(0).failure();
            Duration pause = failure.reason() == Reason.BMC_AUTH_REFUSED
                    ? BmcPolling.LOGIN_PAUSE
                    : RetryRules.backOff(policy, policy.retries() + 1);
            return new FailureAction(FailureAction.Kind.RETRY, note, true, latest.plus(pause));
        }
    }

    private final Map<String, Group> groups = new HashMap<>();
    private final Set<String> undecided = new HashSet<>();
    private final List<Problem> problems = new ArrayList<>();

    SharedFaults(DesiredState desired, List<Member> members) {
        // The labels go into messages, and the code below also tells a secret and a profile by their labels.
        Map<String, List<Member>> byLabel = new TreeMap<>();
        for (Member member : members) {
            Host host = member.host();
            byLabel.computeIfAbsent(OF_A_SECRET + " '" + host.bmc().credentials() + "'", key -> new ArrayList<>())
                    .add(member);
            if (host.profile() != null)
                byLabel.computeIfAbsent("of the profile '" + host.profile() + "'", key -> new ArrayList<>())
                        .add(member);
            if (host.rack() != null)
                byLabel.computeIfAbsent("in the rack '" + host.rack() + "'", key -> new ArrayList<>())
                        .add(member);
        }
        List<Group> found = new ArrayList<>();
        byLabel.forEach((label, peers) -> examine(label, peers, found));
        // The largest group wins. Among groups of one size, the secret is blamed only for a refused login.
        found.sort(Comparator.comparingInt((Group group) -> -group.alike().size())
                .thenComparing(group -> group.label().startsWith(OF_A_SECRET)
                        != (group.alike().get(0).failure().reason() == Reason.BMC_AUTH_REFUSED)));
        for (Group group : found) assign(desired, group);
    }

    private void examine(String label, List<Member> peers, List<Group> found) {
        Map<Reason, List<Member>> byReason = new TreeMap<>();
        for (Member member : peers) {
            Failure failure = member.record().failure();
            // Parts that fail their test are faulty however many do, and hosts that share a fault are tried again.
            if (failure != null
                    && failure.reason().kind == Reason.Kind.FAULT
                    && failure.reason() != Reason.BURN_IN_FAILED) {
                byReason.computeIfAbsent(failure.reason(), key -> new ArrayList<>())
                        .add(member);
            }
        }
        for (List<Member> alike : byReason.values()) {
            Milestone missed = alike.get(0).failure().missed();
            if (peers.stream().anyMatch(member -> member.passed(missed))) continue;
            long untried = peers.stream()
                    .filter(member ->
                            member.record().failure() == null && member.record().underWay())
                    .count();
            boolean known = alike.stream().anyMatch(member -> member.failure().shared());
            if (alike.size() >= SMALLEST_GROUP && (untried == 0 || known)) found.add(group(label, alike));
            else if (alike.size() + untried >= SMALLEST_GROUP)
                alike.forEach(member -> undecided.add(member.host().name()));
        }
    }

    /**
     * Makes a group, led by the host that is trying now or else by the one that has waited longest. The lead rotates so
     * that one host's own fault can't hide a repair.
     */
    private static Group group(String label, List<Member> alike) {
        Member leader = Collections.min(
                alike,
                Comparator.comparing((Member member) -> member.record().activeAttempt() == null)
                        .thenComparing(member -> member.failure().at()));
        Instant latest = Collections.max(
                alike.stream().map(member -> member.failure().at()).toList());
        return new Group(label, alike, leader.host().name(), latest);
    }

    private void assign(DesiredState desired, Group candidate) {
        List<Member> rest = candidate.alike().stream()
                .filter(member -> !groups.containsKey(member.host().name()))
                .toList();
        if (rest.isEmpty()) return;
        Group group = group(candidate.label(), rest);
        rest.forEach(member -> groups.put(member.host().name(), group));
        Host first = rest.get(0).host();
        Profile profile = desired.profileOf(first);
        SourceLocation place =
                profile != null && group.label().startsWith("of the profile") ? profile.place() : first.place();
        Failure failure = rest.get(0).failure();
        problems.add(new Problem(
                place.file(),
                place.line(),
                "%s %s fail with %s, and none got further. Look for a cause that they share. %s: %s"
                        .formatted(
                                Text.count(rest.size(), "host"),
                                group.label(),
                                failure.reason(),
                                first.name(),
                                failure.message()),
                false));
    }

    @Nullable
    Group groupOf(String host) {
        return groups.get(host);
    }

    /** Whether enough similar hosts are still on their first try that this host's fault could turn out to be shared. */
    boolean mayYetShare(String host) {
        return undecided.contains(host);
    }

    List<Problem> problems() {
        return problems;
    }
}
