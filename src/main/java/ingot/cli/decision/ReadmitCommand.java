package ingot.cli.decision;

import ingot.cli.CommandError;
import ingot.cli.repo.HostChoice;
import ingot.cli.repo.LocalFleet;
import ingot.decide.failure.Corrections;
import ingot.fleet.Exclusion;
import ingot.status.host.Excluded;
import ingot.status.host.HostRecord;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;

/** {@code ingot readmit} commits the deletion of hosts' exclusions. */
@Command(name = "readmit", description = "Commit the deletion of hosts' exclusions. The hosts get fresh tries.")
public final class ReadmitCommand extends DecisionCommand {
    @Override
    void decide(DecisionCommitter committer) {
        LocalFleet fleet = committer.fleet;
        HostChoice.Chosen chosen = choice.declared(fleet, host -> fleet.exclusionOf(host) != null);
        var rehearsal = new ExclusionRemoval(committer);
        List<String> peoples = chosen.hosts().stream()
                .filter(host -> !chosen.named().contains(host) && !onlyByIngot(fleet, host, rehearsal))
                .toList();
        List<String> hosts =
                chosen.hosts().stream().filter(host -> !peoples.contains(host)).toList();
        HostLists.print(out(), "A person excluded these, so they stay excluded unless you name them", peoples);
        if (hosts.isEmpty()) throw CommandError.problem("No host is left to readmit.");
        var removal = new ExclusionRemoval(committer);
        for (String host : hosts) {
            if (fleet.exclusionOf(host) == null) {
                throw CommandError.problem(
                        fleet.recordOf(host).excluded() == null
                                ? host + " is not excluded."
                                : host + " has been readmitted already, and the daemon has yet to answer.");
            }
            removal.remove(host, fleet.recordOf(host).formerNames());
        }
        removal.commit(Map.of(), HostLists.message("Readmit", hosts));
        HostLists.print(out(), "Readmitted", hosts);
        HostLists.print(
                out(), "Still excluded, because they are frozen and their rack is not known", chosen.unplaced());
    }

    /** A host may have several Exclusions, of which the fleet shows one. Removing them in a rehearsal finds all. */
    private static boolean onlyByIngot(LocalFleet fleet, String host, ExclusionRemoval rehearsal) {
        HostRecord record = fleet.recordOf(host);
        Excluded excluded = record.excluded();
        Exclusion filed = fleet.exclusionOf(host);
        return excluded != null
                && filed != null
                && Corrections.isIngots(filed, excluded)
                && rehearsal.remove(host, record.formerNames()).stream()
                        .allMatch(each -> Corrections.isIngots(each, excluded));
    }
}
