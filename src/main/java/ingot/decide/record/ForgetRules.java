package ingot.decide.record;

import ingot.decide.UntouchedHosts;
import ingot.decide.cluster.ClusterKinds;
import ingot.decide.drift.InputDigests;
import ingot.decide.failure.Corrections;
import ingot.decide.failure.ExclusionLookup;
import ingot.fleet.Answer;
import ingot.fleet.DesiredState;
import ingot.fleet.Exclusion;
import ingot.fleet.Host;
import ingot.fleet.Problem;
import ingot.status.host.Excluded;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.MachineId;
import ingot.status.host.Membership;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether the record of a host that is no longer declared may be dropped at a person's request.
 *
 * <p>The request is an Answer, because the daemon puts back whatever people delete below {@code status/}, and that
 * folder needs no signature. The command and the daemon apply the same rules.
 */
public final class ForgetRules {
    private ForgetRules() {}

    /**
     * Returns the text by which a request names the record. A request that a revert brings back therefore drops no
     * later record of that name.
     */
    public static String digest(HostRecord record) {
        MachineId machine = record.machine();
        return "record "
                + InputDigests.digest(
                        machine == null ? null : machine.bmc() + " " + machine.bootMac(),
                        record.installId(),
                        record.reinstall(),
                        record.attempt() == null ? null : record.attempt().id(),
                        record.excluded() == null ? null : record.excluded().id());
    }

    /** Returns the hosts whose records are to be dropped now. */
    public static List<String> due(DesiredState desired, Map<String, HostRecord> records) {
        return desired.answers().values().stream()
                .filter(answer -> {
                    HostRecord record = records.get(answer.host());
                    return answer.action() == Answer.Choice.FORGET
                            && record != null
                            && answer.time().equals(digest(record))
                            && obstacle(desired, records, answer.host()) == null;
                })
                .map(Answer::host)
                .toList();
    }

    /** Returns a message for each request that leaves its host's record in place. */
    public static List<String> refusals(DesiredState desired, Map<String, HostRecord> records) {
        List<String> due = due(desired, records);
        return desired.answers().values().stream()
                .filter(answer -> answer.action() == Answer.Choice.FORGET)
                .map(Answer::host)
                .filter(name -> records.containsKey(name) && !due.contains(name))
                .map(name -> "The request to forget %s is refused. %s"
                        .formatted(
                                name,
                                Objects.requireNonNullElse(
                                        obstacle(desired, records, name),
                                        "Its record has changed since, so run ingot forget again.")))
                .toList();
    }

    /** Says why the host can't be forgotten and what to do, or returns null if it can be. */
    public static @Nullable String obstacle(DesiredState desired, Map<String, HostRecord> records, String name) {
        Host host = desired.hosts().get(name);
        if (host != null)
            return "%s is declared in %s. Remove its Host and push first."
                    .formatted(name, host.place().file());
        HostRecord record = records.getOrDefault(name, HostRecord.NEW);
        Problem frozen = UntouchedHosts.frozenBy(desired, name, record);
        if (frozen != null)
            return "%s is frozen, and may still be declared. Fix this first: %s".formatted(name, frozen);
        Problem broken = desired.brokenFiles().values().stream().findFirst().orElse(null);
        if (broken != null)
            return "%s may be declared in a file that can't be read. Fix this first: %s".formatted(name, broken);
        if (!records.containsKey(name)) return null;
        if (!record.has(Mark.UNDECLARED))
            return "The daemon has yet to see that %s was removed. Push, and wait for the reason NotDeclared."
                    .formatted(name);
        if (record.activeAttempt() != null)
            return "A write to the disk of %s may be under way. Declare the host again until that attempt has ended."
                    .formatted(name);
        if (record.flashing())
            return "The firmware of %s may be being written. Declare the host again until that has ended."
                    .formatted(name);
        String member = clusterObstacle(desired, name, record);
        return member != null ? member : claimant(desired, records, name, record);
    }

    /** Without the record, ingot could stop the machine with no drain and no check of the quorum. */
    private static @Nullable String clusterObstacle(DesiredState desired, String name, HostRecord record) {
        Membership membership = record.membership();
        if (membership == null) return null;
        String cluster = membership.cluster();
        if (membership.mayHaveInit() || ClusterKinds.KUBEADM.mayStillRun(record))
            return ("%s may still run kubeadm for the cluster %s, or hold an abandoned init. Declare the host again,"
                            + " and follow its status or retire it.")
                    .formatted(name, cluster);
        boolean managed = desired.clusters().containsKey(cluster)
                || desired.invalidClusters().containsKey(cluster);
        boolean left = membership.step() == Membership.Step.LEFT && record.departure() == null;
        if (!managed || !membership.claimed() || left || record.has(Mark.CLEARED_AWAY)) return null;
        return ("%s may still be a member of the cluster %s. Declare the host again without cluster and role, and"
                        + " remove it once it has left.")
                .formatted(name, cluster);
    }

    /** The record may be all that keeps a declared host off the machine, and a request must not release that host. */
    private static @Nullable String claimant(
            DesiredState desired, Map<String, HostRecord> records, String name, HostRecord record) {
        MachineId machine = record.machine();
        if (machine == null || !guardsData(desired, name, record)) return null;
        for (Host other : desired.hosts().values()) {
            boolean names = other.bmc().address().toString().equals(machine.bmc())
                    || (other.bootMac() != null
                            && other.bootMac()
                                    .text()
                                    .equals(machine.bootMac() != null ? machine.bootMac() : record.bootPort()));
            if (names && records.getOrDefault(other.name(), HostRecord.NEW).install() == null)
                return ("%s has the BMC or the boot MAC that is on record for %s. Correct or remove %1$s first, or set"
                                + " state: adopted on it.")
                        .formatted(other.name(), name);
        }
        return null;
    }

    /** Whether the record knows that the machine's disks have been used, or that a takeover may be spent. */
    public static boolean guardsData(HostRecord record) {
        return record.install() != null
                || record.partial() != null
                || (record.attempt() != null && record.attempt().permit() != null)
                || record.has(Mark.RETIRED)
                || record.has(Mark.UNVERIFIED)
                || record.has(Mark.TAKEOVER_IN_DOUBT);
    }

    /** Whether the record guards data, or a person's exclusion may be all that holds back a takeover. */
    public static boolean guardsData(DesiredState desired, String name, HostRecord record) {
        Excluded excluded = record.excluded();
        if (guardsData(record) || (excluded != null && !excluded.byIngot())) return true;
        // The record does not show an exclusion that replaced ingot's own, or that came after the Host was removed.
        Exclusion filed = ExclusionLookup.filed(desired, name, record.formerNames());
        return filed != null && (excluded == null || !Corrections.isIngots(filed, excluded));
    }

    /**
     * Returns the names and the BMC address that the fleet's record keeps, besides the boot MAC, to recognise the host
     * if it is declared again. An empty slot leaves none, so that the machine which fills it is treated as new.
     */
    public static List<String> traces(DesiredState desired, String name, HostRecord record) {
        if (!guardsData(desired, name, record)) return List.of();
        List<String> traces = new ArrayList<>(record.formerNames());
        traces.add(name);
        if (record.machine() != null) traces.add(record.machine().bmc());
        return traces;
    }
}
