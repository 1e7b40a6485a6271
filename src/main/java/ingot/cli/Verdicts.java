package ingot.cli;

import ingot.fleet.Answer;
import ingot.fleet.Exclusion;
import ingot.git.Changes;
import ingot.status.Documents;
import ingot.status.Failure;
import ingot.status.HostRecord;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.Text;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Exclude, retry and cancel, for the commands and for the prompt of {@code watch}. Each is one commit. */
final class Verdicts {
    private Verdicts() {}

    static void exclude(Clerk clerk, List<String> hosts, @Nullable String why) {
        Map<String, String> written = new HashMap<>();
        Set<String> spent = new HashSet<>();
        for (String host : hosts) {
            Exclusion filed = clerk.fleet.exclusionOf(host);
            if (filed != null)
                throw Refusal.problem(
                        host + " is excluded already, by " + filed.place().file() + ".");
            Failure failure = clerk.fleet.recordOf(host).failure();
            String evidence = why != null
                    ? Text.plain(why)
                    : failure != null ? failure.reason() + ": " + failure.message() : "No reason was given.";
            written.put(
                    Documents.exclusionPath(host),
                    Documents.exclusion(
                            host,
                            failure == null ? null : failure.missed().stage,
                            Reason.EXCLUDED_BY_HAND,
                            evidence,
                            Instant.now().truncatedTo(ChronoUnit.SECONDS)));
            // A cancel that stayed would answer for the host's next failure too.
            if (clerk.fleet.desired().answers().containsKey(host)) spent.add(ownAnswerFile(clerk.fleet, host));
        }
        clerk.fileWithStatus(
                new Changes(written, spent),
                message("Exclude", hosts) + (why == null ? "" : "\n" + Text.plain(why) + "\n"));
    }

    static void answer(Clerk clerk, List<String> hosts, Answer.Choice choice) {
        Map<String, String> written = new HashMap<>();
        for (String host : hosts) {
            Answer earlier = clerk.fleet.desired().answers().get(host);
            String path = ownAnswerFile(clerk.fleet, host);
            if (earlier != null && !earlier.place().file().equals(path)) {
                throw Refusal.problem("%s has an Answer in %s. Change or delete that one."
                        .formatted(host, earlier.place().file()));
            }
            written.put(path, Documents.answer(host, choice, Instant.now().truncatedTo(ChronoUnit.MILLIS)));
        }
        String verb = choice == Answer.Choice.RETRY ? "Retry" : "Cancel the installs for";
        clerk.fileWithStatus(new Changes(written, Set.of()), message(verb, hosts));
    }

    /** It is replaced or deleted whole, which must not take another host's Answer along. */
    private static String ownAnswerFile(FleetCopy fleet, String host) {
        String path = Documents.answerPath(host);
        for (Answer other : fleet.desired().answers().values()) {
            if (other.place().file().equals(path) && !other.host().equals(host))
                throw Refusal.problem("%s holds the Answer for %s. Move that to %s first."
                        .formatted(path, other.host(), Documents.answerPath(other.host())));
        }
        return path;
    }

    static List<String> failed(FleetCopy fleet) {
        return fleet.desired().hosts().keySet().stream()
                .filter(host -> hasFailed(fleet, host))
                .toList();
    }

    private static boolean hasFailed(FleetCopy fleet, String host) {
        HostRecord record = fleet.recordOf(host);
        return fleet.exclusionOf(host) == null
                && record.failure() != null
                && record.phase() != Phase.PAUSED
                && record.phase() != Phase.INVALID
                && record.activeAttempt() == null;
    }

    static void requireFailed(FleetCopy fleet, String host) {
        if (hasFailed(fleet, host)) return;
        if (fleet.exclusionOf(host) != null)
            throw Refusal.problem(host + " is excluded. To give it fresh tries: ingot readmit " + host);
        HostRecord record = fleet.records().get(host);
        if (record == null) throw Refusal.problem(host + " has no status yet, so there is nothing to retry.");
        if (record.phase() == Phase.READY) {
            throw Refusal.problem(
                    host + " is Ready, so there is nothing to retry. To install it again, raise its reinstall number.");
        }
        throw Refusal.problem("%s is %s (%s), which a retry would not change. %s"
                .formatted(host, record.phase(), record.reason(), record.remedy()));
    }

    private static String message(String verb, List<String> hosts) {
        return hosts.size() <= 3
                ? verb + " " + Text.names(hosts) + "\n"
                : verb + " " + Text.count(hosts.size(), "host") + "\n\n" + Text.names(hosts) + "\n";
    }
}
