package ingot.cli.decision;

import ingot.cli.CommandError;
import ingot.cli.repo.LocalFleet;
import ingot.fleet.Answer;
import ingot.fleet.Exclusion;
import ingot.git.Changes;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.Text;
import ingot.status.file.DecisionFiles;
import ingot.status.host.Failure;
import ingot.status.host.HostRecord;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Commits the answers to a failure (exclude, retry or cancel) for the commands and for the prompt of {@code watch}.
 * Each call makes one commit.
 */
public final class FailureAnswers {
    private FailureAnswers() {}

    public static void exclude(DecisionCommitter committer, List<String> hosts, @Nullable String why) {
        hosts.forEach(host -> requireNotExcluded(committer.fleet, host));
        writeExclusions(committer, hosts, why);
    }

    static void requireNotExcluded(LocalFleet fleet, String host) {
        Exclusion existing = fleet.exclusionOf(host);
        if (existing != null)
            throw CommandError.problem(
                    host + " is excluded already, by " + existing.place().file() + ".");
    }

    static void writeExclusions(DecisionCommitter committer, List<String> hosts, @Nullable String why) {
        Map<String, String> written = new HashMap<>();
        Set<String> spent = new HashSet<>();
        for (String host : hosts) {
            Failure failure = committer.fleet.recordOf(host).failure();
            String evidence = why != null
                    ? Text.plain(why)
                    : failure != null ? failure.reason() + ": " + failure.message() : "No reason was given.";
            written.put(
                    DecisionFiles.exclusionPath(host),
                    DecisionFiles.exclusion(
                            host,
                            failure == null ? null : failure.missed().stage,
                            Reason.EXCLUDED_BY_HAND,
                            evidence,
                            Instant.now().truncatedTo(ChronoUnit.SECONDS)));
            // The host's Answer is deleted, since a cancel that stayed would also answer the host's next failure.
            if (committer.fleet.desired().answers().containsKey(host)) spent.add(ownAnswerFile(committer.fleet, host));
        }
        committer.commitBesideStatus(
                new Changes(written, spent),
                HostLists.message("Exclude", hosts) + (why == null ? "" : "\n" + Text.plain(why) + "\n"));
    }

    public static void answer(DecisionCommitter committer, List<String> hosts, Answer.Choice choice) {
        Map<String, String> written = new HashMap<>();
        for (String host : hosts) {
            written.put(
                    replaceableAnswerFile(committer.fleet, host),
                    DecisionFiles.answer(host, choice, Instant.now().truncatedTo(ChronoUnit.MILLIS)));
        }
        String verb = choice == Answer.Choice.RETRY ? "Retry" : "Cancel the installs for";
        committer.commitBesideStatus(new Changes(written, Set.of()), HostLists.message(verb, hosts));
    }

    /** Returns the path for a new Answer, and refuses if the host has an Answer in another file. */
    static String replaceableAnswerFile(LocalFleet fleet, String host) {
        Answer earlier = fleet.desired().answers().get(host);
        String path = ownAnswerFile(fleet, host);
        if (earlier != null && !earlier.place().file().equals(path)) {
            throw CommandError.problem("%s has an Answer in %s. Change or delete that one."
                    .formatted(host, earlier.place().file()));
        }
        return path;
    }

    /**
     * Returns the path of the host's Answer. That file is replaced or deleted as a whole, so this method refuses if the
     * file contains another host's Answer.
     */
    private static String ownAnswerFile(LocalFleet fleet, String host) {
        String path = DecisionFiles.answerPath(host);
        for (Answer other : fleet.desired().answers().values()) {
            if (other.place().file().equals(path) && !other.host().equals(host))
                throw CommandError.problem("%s contains the Answer for %s. Move that to %s first."
                        .formatted(path, other.host(), DecisionFiles.answerPath(other.host())));
        }
        return path;
    }

    static boolean hasFailed(LocalFleet fleet, String host) {
        HostRecord record = fleet.recordOf(host);
        return fleet.exclusionOf(host) == null
                && record.failure() != null
                && record.phase() != Phase.PAUSED
                && record.phase() != Phase.INVALID
                && record.activeAttempt() == null;
    }

    static void requireFailed(LocalFleet fleet, String host) {
        // Such a retry flashes again, or lets other hosts restart, so it is given only to a host that is named.
        boolean halts = fleet.exclusionOf(host) == null && fleet.recordOf(host).haltsMaintenance();
        if (halts || hasFailed(fleet, host)) return;
        if (fleet.exclusionOf(host) != null)
            throw CommandError.problem(host + " is excluded. To give it fresh tries: ingot readmit " + host);
        HostRecord record = fleet.records().get(host);
        if (record == null) throw CommandError.problem(host + " has no status yet, so there is nothing to retry.");
        if (record.phase() == Phase.READY) {
            throw CommandError.problem(
                    host + " is Ready, so there is nothing to retry. To install it again: ingot reinstall " + host);
        }
        throw CommandError.problem("%s is %s (%s), which a retry would not change. %s"
                .formatted(host, record.phase(), record.reason(), record.remedy()));
    }
}
