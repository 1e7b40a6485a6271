package ingot.cli;

import ingot.decide.Overview;
import ingot.fleet.Problem;
import ingot.status.Draft;
import ingot.status.FleetFile;
import ingot.status.FleetStatus;
import ingot.status.FleetView;
import ingot.status.HostRecord;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.StatusPage;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The status as {@code status} and {@code watch} show it, whether from Git or from the daemon.
 *
 * @param behind why this is not the daemon's answer to the revision in question, if it is not
 * @param pushed the repository holds all of this
 */
record Standings(
        FleetStatus status,
        SortedMap<String, HostRecord> hosts,
        @Nullable String behind,
        boolean pushed) {
    static final Set<Phase> TROUBLE = Set.of(Phase.BLOCKED, Phase.FAILED, Phase.INVALID);

    static Standings of(FleetView view) {
        String behind = view.obstacle() != null
                ? view.obstacle().reason() + ": " + view.obstacle().message()
                : view.commit().isEmpty() ? "The daemon has not read the repository yet." : null;
        return new Standings(view.status(), view.hosts(), behind, view.pushed());
    }

    static Standings of(FleetCopy copy) {
        SortedMap<String, HostRecord> hosts = new TreeMap<>(copy.records());
        for (String name : copy.declared()) hosts.computeIfAbsent(name, unseen -> unrecorded(copy, unseen));
        FleetFile fleet = copy.fleet();
        if (fleet == null) return new Standings(FleetStatus.NONE, hosts, "No daemon has written a status here.", true);
        String behind = "The status is behind the desired state: the change is not pushed,"
                + " the daemon has yet to answer, or it is down.";
        return new Standings(fleet.status(), hosts, copy.behind() ? behind : null, true);
    }

    private static HostRecord unrecorded(FleetCopy copy, String name) {
        Draft record = HostRecord.NEW.edit();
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

    Standings behind(@Nullable String why) {
        return new Standings(status, hosts, why, pushed);
    }

    /** Whether ingot is working on it, or has a try still to come. */
    static boolean busy(HostRecord host) {
        return host.underWay() || (host.phase() == Phase.FAILED && host.waitsFor() == null);
    }

    static boolean hasSystem(HostRecord host) {
        return host.install() != null && !host.install().awaitsBoot() && host.partial() == null;
    }

    boolean settled() {
        return behind == null && pushed && hosts.values().stream().noneMatch(Standings::busy);
    }

    /** An exclusion is a decision that has been made, so it is no trouble. */
    boolean troubled() {
        return hosts.values().stream().anyMatch(host -> TROUBLE.contains(host.phase()))
                || status.problems().stream().anyMatch(problem -> !problem.warning());
    }

    String summary() {
        return StatusPage.summary(Overview.counts(hosts.values()));
    }
}
