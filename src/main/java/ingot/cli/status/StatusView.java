package ingot.cli.status;

import ingot.cli.repo.LocalFleet;
import ingot.decide.FleetSummary;
import ingot.fleet.Problem;
import ingot.status.Condition;
import ingot.status.FleetStatus;
import ingot.status.FleetView;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.Text;
import ingot.status.cluster.ClusterDraft;
import ingot.status.cluster.ClusterRecord;
import ingot.status.file.ClusterFile;
import ingot.status.file.FleetFile;
import ingot.status.file.StatusPage;
import ingot.status.host.HostDraft;
import ingot.status.host.HostRecord;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The status as {@code status} and {@code watch} show it, whether from Git or from the daemon.
 *
 * @param behind why this is not the daemon's answer to the revision in question, if it is not
 * @param pushed whether the repository contains all of this status
 * @param pkisInCheckout the clusters whose PKI {@code ingot kubeconfig --key} can open; empty if the daemon was asked
 * @param excludedEarlier the hosts that were excluded before the revision being watched
 */
public record StatusView(
        FleetStatus status,
        SortedMap<String, HostRecord> hosts,
        SortedMap<String, ClusterRecord> clusters,
        @Nullable String behind,
        boolean pushed,
        Set<String> pkisInCheckout,
        Set<String> excludedEarlier) {
    static final Set<Phase> TROUBLE = Set.of(Phase.BLOCKED, Phase.FAILED, Phase.INVALID);

    public static StatusView of(FleetView view) {
        String behind = view.obstacle() != null
                ? view.obstacle().reason() + ": " + view.obstacle().message()
                : view.commit().isEmpty() ? "The daemon has not read the repository yet." : null;

        return new StatusView(view.status(), view.hosts(), view.clusters(), behind, view.pushed(), Set.of(), Set.of());
    }

    static StatusView of(LocalFleet copy) {
        SortedMap<String, HostRecord> hosts = new TreeMap<>(copy.records());
        for (String name : copy.declared()) hosts.computeIfAbsent(name, unseen -> unrecorded(copy, unseen));
        SortedMap<String, ClusterRecord> clusters = new TreeMap<>();
        copy.desired().clusters().keySet().forEach(name -> clusters.put(name, unrecorded(null)));
        copy.desired().invalidClusters().forEach((name, problem) -> clusters.put(name, unrecorded(problem)));
        copy.clusters()
                .forEach((name, found) -> clusters.put(
                        name,
                        found.verified()
                                ? found.file().record()
                                : standIn(
                                        Phase.PENDING,
                                        Reason.NO_STATUS_YET,
                                        "Its status files are damaged, or were edited by hand.")));
        Set<String> pkis = copy.clusters().values().stream()
                .map(ClusterFile.Found::file)
                .filter(file -> file.pki() != null && file.pki().opensWithAKey())
                .map(ClusterFile::name)
                .collect(Collectors.toSet());
        FleetFile fleet = copy.fleet();
        if (fleet == null)
            return new StatusView(
                    FleetStatus.NONE, hosts, clusters, "No daemon has written a status here.", true, pkis, Set.of());
        String behind = "The status is behind the desired state: the change is not pushed,"
                + " the daemon has yet to answer, or it is down.";
        if (fleet.status().refusals().isEmpty())
            return new StatusView(fleet.status(), hosts, clusters, copy.behind() ? behind : null, true, pkis, Set.of());
        // A refusal is the daemon's answer, and what only the refused commits declare will get no status.
        hosts.keySet().retainAll(copy.records().keySet());
        clusters.keySet().retainAll(copy.clusters().keySet());
        return new StatusView(fleet.status(), hosts, clusters, null, true, pkis, Set.of());
    }

    private static HostRecord unrecorded(LocalFleet copy, String name) {
        HostDraft record = HostRecord.NEW.edit();
        Problem problem = copy.desired().invalidHosts().get(name);
        record.stage = null;
        if (problem == null) {
            record.reason = Reason.NO_STATUS_YET;
            record.message = "It is declared, and the daemon has recorded nothing of it.";
        } else {
            record.phase = Phase.INVALID;
            record.reason = Reason.INVALID_DOCUMENT;
            record.message = problem.toString();
        }
        record.remedy = record.reason.remedy;
        return record.build();
    }

    private static ClusterRecord unrecorded(@Nullable Problem problem) {
        return problem == null
                ? standIn(
                        Phase.PENDING,
                        Reason.NO_STATUS_YET,
                        "It is declared, and the daemon has recorded nothing of it.")
                : standIn(Phase.INVALID, Reason.INVALID_DOCUMENT, problem.toString());
    }

    private static ClusterRecord standIn(Phase phase, Reason reason, String message) {
        ClusterDraft record = new ClusterDraft(ClusterRecord.NEW);
        record.phase = phase;
        record.stage = null;
        record.reason = reason;
        record.message = message;
        record.remedy = reason.remedy;
        return record.build();
    }

    StatusView behind(@Nullable String why) {
        return new StatusView(status, hosts, clusters, why, pushed, pkisInCheckout, excludedEarlier);
    }

    StatusView withExcludedEarlier(Set<String> names) {
        return new StatusView(status, hosts, clusters, behind, pushed, pkisInCheckout, names);
    }

    /** Whether ingot is working on it, or has a try or a turn still to come. */
    public static boolean busy(HostRecord host) {
        return host.underWay() || (host.phase() == Phase.FAILED && host.waitsFor() == null) || awaitsTurn(host);
    }

    /** Neither a wait that ends by itself, nor what a person has asked for. */
    static boolean amiss(Reason reason) {
        return reason.kind != Reason.Kind.UNDER_WAY && reason.kind != Reason.Kind.AS_DECLARED;
    }

    static boolean awaitsTurn(HostRecord host) {
        return host.phase() == Phase.READY
                && host.conditions().stream().anyMatch(condition -> condition.reason().kind == Reason.Kind.UNDER_WAY);
    }

    /** It is to be rolled, and more than a wait for its turn or for a window stands in the way. */
    private static boolean cannotRoll(HostRecord host) {
        return host.phase() == Phase.READY
                && host.conditions().stream()
                        .filter(condition -> condition.type().equals(Condition.UP_TO_DATE))
                        .anyMatch(condition -> amiss(condition.reason()));
    }

    static boolean hasSystem(HostRecord host) {
        return host.install() != null && !host.install().awaitsBoot() && host.partial() == null;
    }

    boolean settled() {
        return behind == null && pushed && !moving();
    }

    /** Whether any host or cluster will get further by itself. */
    boolean moving() {
        List<ClusterProgress> all = clusterStandings();
        Set<String> parked = new HashSet<>();
        all.forEach(cluster -> parked.addAll(cluster.parked()));
        return all.stream().anyMatch(ClusterProgress::busy)
                || hosts.entrySet().stream().anyMatch(host -> busy(host.getValue()) && !parked.contains(host.getKey()));
    }

    List<ClusterProgress> clusterStandings() {
        return clusters.entrySet().stream()
                .map(cluster -> ClusterProgress.of(cluster.getKey(), cluster.getValue(), hosts))
                .toList();
    }

    /** An exclusion is a decision that has been made, so it is no trouble. */
    boolean troubled() {
        return hosts.values().stream().anyMatch(host -> TROUBLE.contains(host.phase()) || cannotRoll(host))
                || clusters.values().stream().anyMatch(cluster -> TROUBLE.contains(cluster.phase()))
                || !status.refusals().isEmpty()
                || status.problems().stream().anyMatch(problem -> !problem.warning());
    }

    String summary() {
        String ofHosts = StatusPage.summary(FleetSummary.counts(hosts.values()));
        if (clusters.isEmpty()) return ofHosts;
        Map<Phase, Integer> counts = new EnumMap<>(Phase.class);
        clusters.values().forEach(cluster -> counts.merge(cluster.phase(), 1, Integer::sum));
        return counts.entrySet().stream()
                .map(count -> count.getValue() + " " + count.getKey())
                .collect(Collectors.joining(", ", ofHosts + " " + Text.count(clusters.size(), "cluster") + ": ", "."));
    }
}
