package ingot.cli.status;

import ingot.status.Condition;
import ingot.status.FleetStatus;
import ingot.status.Reason;
import ingot.status.Text;
import ingot.status.cluster.ClusterRecord;
import ingot.status.file.ReasonGroup;
import java.util.ArrayList;
import java.util.List;

/** Describes problems and their remedies as lines for the terminal. */
final class ProblemPrinter {
    private ProblemPrinter() {}

    /**
     * Returns the lines for a group of hosts.
     *
     * @param flags what a suggested command needs to reach the same daemon
     */
    static List<String> lines(ReasonGroup group, String flags) {
        String first = group.hosts().get(0);
        String reason = ReasonGroup.addsTo(group.phase(), group.reason()) ? ", " + group.reason() : "";
        List<String> lines = new ArrayList<>(List.of(
                Text.plain("%s%s (%d): %s"
                        .formatted(group.phase(), reason, group.hosts().size(), Text.names(group.hosts()))),
                "  " + Text.plain(first + ": " + group.message()),
                "  " + Text.plain("To do for " + first + ": " + group.remedy())));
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
        // A digest that allows destroying foreign data is shown only beside the disks at risk, as ingot plan does.
        boolean foreignData = held.actions().stream().anyMatch(FleetStatus.HeldAction::foreignData);
        return Text.plain("Held: %s. Review it with ingot plan, then: ingot confirm %s"
                .formatted(steps, foreignData ? "HOST..." : "--digest " + held.digest()));
    }
}
