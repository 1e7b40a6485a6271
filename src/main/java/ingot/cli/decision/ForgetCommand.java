package ingot.cli.decision;

import ingot.cli.CommandError;
import ingot.cli.repo.LocalFleet;
import ingot.decide.record.ForgetRules;
import ingot.decide.record.SpentDecisions;
import ingot.fleet.Exclusion;
import ingot.fleet.source.SourceFile;
import ingot.status.Text;
import ingot.status.file.DecisionFiles;
import ingot.status.file.HostFile;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

/**
 * {@code ingot forget} asks the daemon to drop the records and the exclusions of removed hosts. The command itself
 * deletes only exclusions without a record, because the daemon may refuse, and the host must then stay excluded.
 */
@Command(
        name = "forget",
        description = "Commit the removal of the records and exclusions of hosts that are no longer declared.")
public final class ForgetCommand extends DecisionCommand {
    @Override
    void decide(DecisionCommitter committer) {
        LocalFleet fleet = committer.fleet;
        Set<String> declared = fleet.declared();
        Set<String> ofDeclaredHosts = exclusionsOf(fleet, declared);
        List<String> hosts = choice.known(
                        fleet,
                        host -> !declared.contains(host)
                                && (fleet.records().containsKey(host) || !ofDeclaredHosts.contains(host)))
                .hosts();
        if (hosts.isEmpty()) throw CommandError.problem("No host is left to forget.");
        requireForgettable(fleet, hosts);

        Set<String> staying = new HashSet<>(declared);
        staying.addAll(fleet.records().keySet());
        hosts.forEach(staying::remove);
        // A renamed host's exclusion may still have the name that is forgotten here.
        Set<String> inUse = exclusionsOf(fleet, staying);
        Set<String> ofRecords = exclusionsOf(fleet, fleet.records().keySet());
        var removal = new ExclusionRemoval(committer);
        Map<String, String> requests = new HashMap<>();
        for (String host : hosts) {
            HostRecord record = fleet.records().get(host);
            if (record != null) {
                requests.put(
                        FailureAnswers.replaceableAnswerFile(fleet, host),
                        DecisionFiles.forgetting(host, ForgetRules.digest(record)));
            } else if (inUse.contains(host)) {
                throw CommandError.problem("The exclusion of " + host + " applies to a host that was renamed."
                        + " Readmit or forget that host instead.");
            } else if (!ofRecords.contains(host)) {
                removal.remove(host, List.of());
            }
        }
        removal.commit(requests, HostLists.message("Forget", hosts));
        report(committer, hosts, inUse, ofRecords);
    }

    /** Returns the names under which these hosts are excluded. */
    private static Set<String> exclusionsOf(LocalFleet fleet, Set<String> hosts) {
        Set<String> names = new HashSet<>();
        for (String host : hosts) {
            Exclusion filed = fleet.exclusionOf(host);
            if (filed != null) names.add(filed.host());
        }
        return names;
    }

    private void requireForgettable(LocalFleet fleet, List<String> hosts) {
        List<String> obstacles = hosts.stream()
                .flatMap(host -> Stream.ofNullable(ForgetRules.obstacle(fleet.desired(), fleet.records(), host)))
                .toList();
        obstacles.forEach(obstacle -> err().println(Text.plain(obstacle)));
        if (!obstacles.isEmpty()) throw CommandError.problem("Nothing was forgotten.");
    }

    private void report(DecisionCommitter committer, List<String> hosts, Set<String> inUse, Set<String> ofRecords) {
        LocalFleet fleet = committer.fleet;
        Set<String> leftOver = new TreeSet<>();
        for (String host : hosts) {
            List<String> lost = knowledge(fleet.recordOf(host));
            Exclusion filed = fleet.exclusionOf(host);
            if (filed != null && !inUse.contains(filed.host())) {
                if (!ofRecords.contains(filed.host()) || daemonDeletes(committer, host, filed))
                    lost.add("that the host is excluded, so it is tried if it is declared again");
                else
                    leftOver.add("The exclusion in %s stays. Once the record is gone, run: ingot forget %s"
                            .formatted(filed.place().file(), filed.host()));
            }
            out().println(Text.plain(
                    host + (lost.isEmpty() ? ": its record protects nothing." : ": ingot will no longer know")));
            lost.forEach(line -> out().println("  - " + Text.plain(line)));
        }
        leftOver.forEach(line -> out().println(Text.plain(line)));
        out().println("No machine is touched.");
        if (hosts.stream()
                .filter(host -> fleet.records().containsKey(host))
                .anyMatch(host -> ForgetRules.guardsData(fleet.desired(), host, fleet.recordOf(host)))) {
            out().println("If a host with an install or a person's exclusion is declared again, its takeover needs a"
                    + " confirmation, and only a later raise of reinstall wipes it.");
        }
    }

    private static boolean daemonDeletes(DecisionCommitter committer, String host, Exclusion filed) {
        Map<String, SourceFile> files = committer.statusBranch == null
                ? committer.head.files()
                : committer.statusBranch.snapshot().files();
        SourceFile file = files.get(filed.place().file());
        return file != null
                && filed.host().equals(host)
                && committer.fleet.records().containsKey(host)
                && SpentDecisions.isDeletable(filed, path -> HostFile.textOf(file));
    }

    /** Returns what the record protects, as clauses that can follow "ingot will no longer know". */
    private static List<String> knowledge(HostRecord record) {
        List<String> lost = new ArrayList<>();
        if (record.install() != null) {
            lost.add("that the machine%s holds an install, so no RecordConflict keeps a mistyped Host off it"
                    .formatted(
                            record.machine() == null
                                    ? ""
                                    : " at " + record.machine().bmc()));
            lost.add("what was installed, and on which disk; the disk's stamp, if it has one, is all that remains");
        }
        if (record.reinstall() > 0) lost.add("that reinstall: %d is spent".formatted(record.reinstall()));
        if (ForgetRules.guardsData(record))
            lost.add("that takeover is spent or in doubt, so setting the flag in a later push counts as consent");
        if (record.partial() != null) lost.add("that it began to write " + record.partial() + ", and did not finish");
        if (record.has(Mark.RETIRED)) lost.add("that the host was retired, so declaring it again installs it");
        if (!record.formerNames().isEmpty()) lost.add("that the host was called " + Text.names(record.formerNames()));
        if (record.membership() != null)
            lost.add("that the install was made for the cluster "
                    + record.membership().cluster() + ", so it removes nothing more of the host from there");
        if (record.has(Mark.OWED_POWER)) lost.add("that it had begun to switch the machine off");
        if (record.has(Mark.MEDIA_INSERTED)) lost.add("that its ISO may still be in the BMC's virtual drive");
        return lost;
    }
}
