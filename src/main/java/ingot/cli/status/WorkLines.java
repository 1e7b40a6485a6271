package ingot.cli.status;

import ingot.status.Reason;
import ingot.status.Text;
import ingot.status.file.Maintenance;
import ingot.status.host.HostRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The lines of {@code watch} for the work that no stage counts: rescues, flashes, reboots, burn-ins and rolls. */
final class WorkLines {
    private static final Pattern PERCENTAGE = Pattern.compile("\\b(\\d{1,3}) ?%");

    private WorkLines() {}

    static List<String> of(Map<String, HostRecord> hosts) {
        List<String> lines = new ArrayList<>();
        for (Reason reason : Maintenance.REASONS) {
            List<String> names = Maintenance.of(hosts, reason).stream()
                    .map(WorkLines::withProgress)
                    .toList();
            if (!names.isEmpty()) lines.add(Text.plain(reason + ": " + Text.names(names)));
        }
        int queued = (int) hosts.values().stream()
                .filter(host -> host.reason() == Reason.WAITING_FOR_BURN_IN)
                .count();
        if (queued > 0) lines.add(Text.count(queued, "host") + " still to burn in.");
        int waiting = (int) hosts.values().stream()
                .filter(host -> StatusView.awaitsTurn(host) && !host.flashing())
                .count();
        if (waiting > 0) lines.add(Text.count(waiting, "host") + " still to roll.");
        return lines;
    }

    /** A record has a burn-in's progress only in its message. */
    private static String withProgress(Maintenance work) {
        Matcher percentage = PERCENTAGE.matcher(work.message());
        return work.host() + (percentage.find() ? " (" + percentage.group(1) + "%)" : "");
    }
}
