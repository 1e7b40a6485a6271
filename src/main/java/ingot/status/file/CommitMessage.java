package ingot.status.file;

import static java.util.Objects.requireNonNull;

import ingot.status.FleetStatus;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.Text;
import ingot.status.cluster.ClusterRecord;
import ingot.status.host.HostRecord;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;

/** Writes the commit message for a batch of changed records, so that {@code git log} shows the fleet's history. */
public final class CommitMessage {
    private static final int SUBJECT = 72;

    private CommitMessage() {}

    /**
     * Returns the message.
     *
     * @param remark what else the commit does, or an empty text; it becomes the subject if no host or cluster changed
     */
    public static String of(
            SortedMap<String, HostRecord> changed,
            SortedMap<String, ClusterRecord> clusters,
            FleetStatus fleet,
            String remark) {
        Map<String, List<String>> groups = new LinkedHashMap<>();
        changed.entrySet().stream()
                .sorted(Comparator.comparingInt(entry -> rank(entry.getValue())))
                .forEach(entry -> groups.computeIfAbsent(label(entry.getValue()), key -> new ArrayList<>())
                        .add(entry.getKey()));
        StringBuilder subject = new StringBuilder();
        StringBuilder body = new StringBuilder();
        groups.forEach((label, hosts) -> {
            mention(subject, (hosts.size() == 1 ? hosts.get(0) : hosts.size() + " hosts") + " " + label);
            body.append(label).append(": ").append(Text.names(hosts)).append('\n');
            HostRecord first = requireNonNull(changed.get(hosts.get(0)));
            if (first.reason() != null && first.reason().kind != Reason.Kind.UNDER_WAY) {
                body.append("  ").append(Text.plain(first.message())).append('\n');
            }
        });
        clusters.forEach((name, cluster) -> {
            mention(
                    subject,
                    "cluster " + name + " " + cluster.phase()
                            + (cluster.reason() == null ? "" : " (" + cluster.reason() + ")"));
            body.append("cluster ")
                    .append(name)
                    .append(": ")
                    .append(Text.plain(cluster.message()))
                    .append('\n');
        });
        if (subject.length() == 0) subject.append(remark.isEmpty() ? "Update the fleet's status" : remark);
        else if (!remark.isEmpty()) body.append(remark).append(".\n");
        return subject + "\n\n" + body + StatusPage.summary(fleet.counts()) + "\n";
    }

    private static void mention(StringBuilder subject, String part) {
        if (subject.length() == 0) subject.append(part);
        else if (subject.length() + part.length() + 2 <= SUBJECT)
            subject.append(", ").append(part);
    }

    private static int rank(HostRecord record) {
        if (record.phase() == Phase.EXCLUDED) return 0;
        if (record.phase() == Phase.READY) return 1;
        return record.underWay() ? 3 : 2;
    }

    private static String installersWork(HostRecord record) {
        if (record.reason() == Reason.ERASING) return "being erased";
        if (record.reason() == Reason.BURNING_IN) return "burning in";
        if (record.reason() == Reason.WAITING_FOR_BURN_IN) return "waiting for a burn-in";
        return record.has(HostRecord.Mark.IN_MEMORY) ? "starting the rescue system" : "installing";
    }

    private static String label(HostRecord record) {
        if (record.phase() == Phase.PROVISIONING
                && record.stage() != null
                && record.reason() != null
                && record.reason().kind == Reason.Kind.UNDER_WAY) {
            return switch (record.stage()) {
                case BMC -> record.failure() == null ? "starting" : "trying again";
                case NETWORK_BOOT ->
                    record.attempt() != null && record.attempt().media() != null
                            ? "booting from virtual media"
                            : "booting from the network";
                case INSTALL -> installersWork(record);
                case FIRST_BOOT -> "booting from disk";
                case JOIN -> record.reason() == Reason.WAITING_FOR_CLUSTER ? "waiting for the cluster" : "joining";
            };
        }
        Reason reason = record.reason() != null || record.conditions().isEmpty()
                ? record.reason()
                : record.conditions().get(0).reason();
        return record.phase() + (ReasonGroup.addsTo(record.phase(), reason) ? " (" + reason + ")" : "");
    }
}
