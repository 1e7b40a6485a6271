package ingot.cli.status;

import ingot.status.Condition;
import ingot.status.FleetStatus;
import ingot.status.Reason;
import ingot.status.Text;
import ingot.status.cluster.ClusterRecord;
import ingot.status.file.Maintenance;
import ingot.status.file.ReasonGroup;
import ingot.status.host.HostRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Describes problems and their remedies as lines for the terminal. */
final class ProblemPrinter {
    private ProblemPrinter() {}

    /**
     * Returns the lines for a group of hosts.
     *
     * @param flags what a suggested command needs to reach the same daemon
     */
    static List<String> lines(ReasonGroup group, Map<String, HostRecord> records, String flags) {
        String first = group.hosts().get(0);
        String reason = ReasonGroup.addsTo(group.phase(), group.reason()) ? ", " + group.reason() : "";
        List<String> lines = new ArrayList<>();
        lines.add(Text.plain(
                "%s%s (%d): %s".formatted(group.phase(), reason, group.hosts().size(), Text.names(group.hosts()))));
        if (Maintenance.REASONS.contains(group.reason())) {
            Set<String> hosts = Set.copyOf(group.hosts());
            Maintenance.of(records, group.reason()).stream()
                    .filter(work -> hosts.contains(work.host()))
                    .forEach(work -> lines.add("  " + Text.plain(work.host() + ": " + work.message())));
        } else {
            lines.add("  " + Text.plain(first + ": " + group.message()));
        }
        lines.add("  " + Text.plain("To do for " + first + ": " + group.remedy()));
        if (group.reason().kind == Reason.Kind.FAULT) {
            lines.add("  More: " + Text.plain("ingot diag " + first + flags));
            lines.add("        " + Text.plain("ingot logs " + first + flags));
        }
        return lines;
    }

    /** Returns the lines that describe a cluster's problems, or no lines if it has none. */
    static List<String> lines(String name, ClusterRecord cluster) {
        List<String> details = new ArrayList<>();
        if (cluster.reason() != null) {
            details.add(cluster.message());
            if (cluster.remedy() != null) details.add("To do: " + cluster.remedy());
        }
        for (Condition condition : cluster.conditions()) {
            details.add(condition.reason() + ": " + condition.message());
            details.add("To do: " + condition.remedy());
        }
        for (ClusterRecord.PendingCsr csr : cluster.pendingCsrs()) {
            details.add("Pending CSR %s, from %s: %s".formatted(csr.name(), csr.requestor(), csr.why()));
        }
        if (details.isEmpty()) return details;
        details.replaceAll(line -> "  " + Text.plain(line));
        details.add(
                0,
                Text.plain("Cluster " + name + ": " + cluster.phase()
                        + (cluster.reason() == null ? "" : ", " + cluster.reason())));
        return details;
    }

    static String held(FleetStatus.Held held) {
        String steps = Text.names(held.actions().stream()
                .map(action -> action.action() + " " + action.host())
                .toList());
        // A digest that allows a flash, or destroying foreign data, is shown only beside what is at risk, as in a plan.
        boolean foreignData = held.actions().stream().anyMatch(FleetStatus.HeldAction::foreignData);
        return Text.plain("Held: %s. Review it with ingot plan, then: ingot confirm %s"
                .formatted(steps, foreignData ? "HOST..." : "--digest " + held.digest()));
    }
}
