package ingot.metrics;

import ingot.fleet.Problem;
import ingot.status.FleetStatus;
import ingot.status.FleetView;

/** The gauges of the repository, and of the revision in force. */
final class RepositoryGauges {
    private RepositoryGauges() {}

    static void add(Gauges gauges, FleetView fleet) {
        FleetStatus status = fleet.status();
        gauges.family("ingot_problems", "Problems in status/fleet.yaml, warnings included.")
                .set(status.problems().size());
        gauges.family("ingot_problem_warnings", "Problems in status/fleet.yaml that are only warnings.")
                .set((double)
                        status.problems().stream().filter(Problem::warning).count());
        gauges.family("ingot_held_actions", "Disruptions that wait for a confirmation.")
                .set(status.held() == null ? 0 : status.held().actions().size());
        gauges.family("ingot_refused_branches", "Branches whose tip is refused for a signature or a rewind.")
                .set(status.refusals().size());
        gauges.family("ingot_git_up", "1 while the repository can be fetched and the status saved.")
                .set(fleet.fetchedAt() != null && fleet.obstacle() == null ? 1 : 0);
        gauges.family("ingot_git_last_fetch_timestamp_seconds", "When the last good fetch ended; 0 before the first.")
                .set(Gauges.timestamp(fleet.fetchedAt()));
    }
}
