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
 * The status as {@code status} and {@code watch} show it, whether it came from Git or from the daemon.
 *
 * @param behind why this status does not answer the revision that was asked about; null if it does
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

    static StatusView of(LocalFleet checkout) {
        SortedMap<String, HostRecord> hosts = new TreeMap<>(checkout.records());
        for (String name : checkout.declared()) hosts.computeIfAbsent(name, unseen -> unrecorded(checkout, unseen));
        SortedMap<String, ClusterRecord> clusters = new TreeMap<>();
        checkout.desired().clusters().keySet().forEach(name -> clusters.put(name, unrecorded(null)));
        checkout.desired().invalidClusters().forEach((name, problem) -> clusters.put(name, unrecorded(problem)));
        checkout.clusters()
                .forEach((name, found) -> clusters.put(
                        name,
                        found.verified()
                                ? found.file().record()
                                : standIn(
                                        Phase.PENDING,
                                        Reason.NO_STATUS_YET,
                                        "The cluster's status files are damaged, or were edited by hand.")));
        Set<String> pkis = checkout.clusters().values().stream()
                .map(ClusterFile.Found::file)
                .filter(file -> file.pki() != null && file.pki().opensWithAKey())
                .map(ClusterFile::name)
                .collect(Collectors.toSet());
        FleetFile fleet = checkout.fleet();
        if (fleet == null)
            return new StatusView(
                    FleetStatus.NONE, hosts, clusters, "No daemon has written a status here.", true, pkis, Set.of());
        String behind = "The status is behind the desired state: the change is not pushed,"
                + " the daemon has yet to answer, or it is down.";
        if (fleet.status().refusals().isEmpty())
            return new StatusView(
                    fleet.status(), hosts, clusters, checkout.behind() ? behind : null, true, pkis, Set.of());
        // Refusing a commit is the daemon's answer to it, so the status is not behind. Hosts and clusters that only
        // refused commits declare will never get a record, so they are not listed as waiting for one.
        hosts.keySet().retainAll(checkout.records().keySet());
        clusters.keySet().retainAll(checkout.clusters().keySet());
        return new StatusView(fleet.status(), hosts, clusters, null, true, pkis, Set.of());
    }

    private static HostRecord unrecorded(LocalFleet checkout, String name) {
        HostDraft record = HostRecord.NEW.edit();
        Problem problem = checkout.desired().invalidHosts().get(name);
        record.stage = null;
        if (problem == null) {
            record.reason = Reason.NO_STATUS_YET;
            record.message = "The host is declared, but the daemon has no record of it yet.";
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
                        "The cluster is declared, but the daemon has no record of it yet.")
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

    /** Returns whether ingot is working on the host, will try it again, or will roll it when its turn comes. */
    public static boolean busy(HostRecord host) {
        return host.underWay() || (host.phase() == Phase.FAILED && host.waitsFor() == null) || awaitsTurn(host);
    }

    /** Returns whether a reason is a problem, and neither a wait that ends by itself nor a declared state. */
    static boolean amiss(Reason reason) {
        return reason.kind != Reason.Kind.UNDER_WAY && reason.kind != Reason.Kind.AS_DECLARED;
    }

    static boolean awaitsTurn(HostRecord host) {
        return host.phase() == Phase.READY
                && host.conditions().stream().anyMatch(condition -> condition.reason().kind == Reason.Kind.UNDER_WAY);
    }

    /** Returns whether the host's install or firmware is out of date, and waits for more than its turn or a window. */
    private static boolean cannotRoll(HostRecord host) {
        return host.phase() == Phase.READY
                && host.conditions().stream()
                        .filter(condition -> condition.type().equals(Condition.UP_TO_DATE)
                                || condition.type().equals(Condition.FIRMWARE_CURRENT))
                        .anyMatch(condition -> amiss(condition.reason()));
    }

    static boolean hasSystem(HostRecord host) {
        return host.install() != null && !host.install().awaitsBoot() && host.partial() == null;
    }

    boolean settled() {
        return behind == null && pushed && !moving();
    }

    /** Returns whether any host or cluster will get further without a person's help. */
    boolean moving() {
        List<ClusterProgress> all = clusterProgress();
        Set<String> stranded = new HashSet<>();
        all.forEach(cluster -> stranded.addAll(cluster.strandedMembers()));
        return all.stream().anyMatch(ClusterProgress::busy)
                || hosts.entrySet().stream()
                        .anyMatch(host -> busy(host.getValue()) && !stranded.contains(host.getKey()));
    }

    List<ClusterProgress> clusterProgress() {
        return clusters.entrySet().stream()
                .map(cluster -> ClusterProgress.of(cluster.getKey(), cluster.getValue(), hosts))
                .toList();
    }

    /**
     * Returns whether anything needs a person. An excluded host does not, since its exclusion is a decision that has
     * already been made.
     */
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
