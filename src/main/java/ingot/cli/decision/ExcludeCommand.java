package ingot.cli.decision;

import ingot.cli.CommandError;
import ingot.cli.repo.HostChoice;
import ingot.cli.repo.LocalFleet;
import ingot.decide.failure.Corrections;
import ingot.fleet.Exclusion;
import ingot.status.Power;
import ingot.status.Text;
import ingot.status.host.Excluded;
import ingot.status.host.HostRecord;
import ingot.status.host.Membership;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code ingot exclude} commits exclusions, which make the daemon leave hosts untouched. */
@Command(
        name = "exclude",
        description = "Commit exclusions, so that ingot leaves hosts untouched until they are readmitted.")
public final class ExcludeCommand extends DecisionCommand {
    @Option(
            names = "--reason",
            paramLabel = "TEXT",
            description = "The reason to show in the exclusion and the status.")
    private @Nullable String reason;

    @Override
    void decide(DecisionCommitter committer) {
        LocalFleet fleet = committer.fleet;
        // ingot may take back an exclusion of its own, so the person's exclusion replaces that one.
        HostChoice.Chosen chosen =
                choice.declared(fleet, host -> fleet.exclusionOf(host) == null || byIngot(fleet, host));
        List<String> hosts = chosen.hosts();
        if (hosts.isEmpty()) throw CommandError.problem("No host is left to exclude.");
        for (String host : chosen.named()) {
            if (!byIngot(fleet, host)) FailureAnswers.requireNotExcluded(fleet, host);
        }
        requireControlPlaneNamed(fleet, chosen);
        FailureAnswers.writeExclusions(committer, hosts, reason);
        report(fleet, chosen);
    }

    /** Whether the host's exclusion is ingot's own, in a file that can be replaced without readmitting another host. */
    private static boolean byIngot(LocalFleet fleet, String host) {
        Exclusion filed = fleet.exclusionOf(host);
        Excluded excluded = fleet.recordOf(host).excluded();
        if (filed == null || excluded == null || !Corrections.isIngots(filed, excluded)) return false;
        return fleet.desired().exclusions().values().stream()
                .noneMatch(other -> !other.equals(filed)
                        && other.place().file().equals(filed.place().file()));
    }

    /** Removing a member of etcd is a harmful step, so a flag that merely covers the host is no consent to it. */
    private static void requireControlPlaneNamed(LocalFleet fleet, HostChoice.Chosen chosen) {
        List<String> unnamed = where(fleet, chosen.hosts(), ExcludeCommand::inEtcd).stream()
                .filter(host -> !chosen.named().contains(host))
                .toList();
        if (unnamed.isEmpty()) return;
        throw CommandError.problem(("Nothing was changed, because excluding a control-plane host removes it from etcd."
                        + " If you mean that, also name %s. To leave hosts alone without that, set state: paused.")
                .formatted(Text.names(unnamed)));
    }

    private static boolean inEtcd(HostRecord record) {
        Membership membership = record.membership();
        return membership != null && membership.controlPlane() && record.inCluster() && record.excluded() == null;
    }

    private static boolean joined(HostRecord record) {
        Membership membership = record.membership();
        return membership != null && membership.step() == Membership.Step.JOINED && record.inCluster();
    }

    private void report(LocalFleet fleet, HostChoice.Chosen chosen) {
        List<String> hosts = chosen.hosts();
        HostLists.print(out(), "Excluded", hosts);
        HostLists.print(
                out(),
                "These keep running, and ingot no longer manages their power",
                where(fleet, hosts, record -> record.power() == Power.ON));
        HostLists.print(
                out(),
                "These are in the middle of an attempt, which ingot stops following",
                where(fleet, hosts, record -> record.activeAttempt() != null));
        HostLists.print(
                out(),
                "These are not drained, and keep their Nodes and pods",
                where(fleet, hosts, ExcludeCommand::joined));
        HostLists.print(
                out(),
                "These are removed from etcd, if a majority of the control plane remains",
                where(fleet, hosts, ExcludeCommand::inEtcd));
        HostLists.print(out(), "Not excluded, because they are frozen and their rack is not known", chosen.unplaced());
    }

    private static List<String> where(LocalFleet fleet, List<String> hosts, Predicate<HostRecord> test) {
        return hosts.stream().filter(host -> test.test(fleet.recordOf(host))).toList();
    }
}
