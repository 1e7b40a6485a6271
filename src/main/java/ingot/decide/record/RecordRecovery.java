package ingot.decide.record;

import ingot.decide.confirm.HostClearance;
import ingot.status.RecordVersion;
import ingot.status.cluster.ClusterDraft;
import ingot.status.cluster.ClusterRecord;
import ingot.status.file.ClusterFile;
import ingot.status.file.HostFile;
import ingot.status.host.HostDraft;
import ingot.status.host.HostRecord;
import ingot.status.host.Install;
import ingot.status.host.MachineId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;

/** Chooses the record to continue with for each host, from all the copies that a daemon finds when it takes over. */
public final class RecordRecovery {
    private RecordRecovery() {}

    public static SortedMap<String, HostFile.Found> choose(Collection<HostFile.Found> copies) {
        SortedMap<String, HostFile.Found> best = new TreeMap<>();
        for (HostFile.Found copy : copies) best.merge(copy.file().name(), copy, RecordRecovery::better);
        return best;
    }

    /** Chooses among several sources, each of which is all the records of one commit or of one journal. */
    public static SortedMap<String, HostFile.Found> among(List<List<HostFile.Found>> sources) {
        SortedMap<String, HostFile.Found> best =
                choose(sources.stream().flatMap(List::stream).toList());
        // Drop a copy from before a rename, which would otherwise claim the machine a second time.
        for (List<HostFile.Found> source : sources) {
            Set<String> kept = choose(source).keySet();
            for (HostFile.Found renamed : source) {
                for (String former : renamed.file().record().formerNames()) {
                    HostFile.Found old = best.get(former);
                    if (old != null && !kept.contains(former) && superseded(old, renamed)) best.remove(former);
                }
            }
        }
        return best;
    }

    /**
     * Returns a replaced daemon's journal without the hosts that its successor has forgotten. The repository has
     * no later copy that could outweigh them.
     */
    public static List<HostFile.Found> withoutForgotten(
            List<HostFile.Found> journal, List<List<HostFile.Found>> repository, List<String> forgotten) {
        Set<String> known = among(repository).keySet();
        return journal.stream()
                .filter(copy -> {
                    MachineId machine = copy.file().record().machine();
                    boolean dropped = forgotten.contains(copy.file().name())
                            || (machine != null && forgotten.contains(machine.trace()));
                    return known.contains(copy.file().name()) || !dropped;
                })
                .toList();
    }

    /**
     * Returns the chosen copies as a daemon that takes over must keep them. After a rewind, the copy with the highest
     * version may lack an install that another copy knows. A record that is not believed as it stands gets the version
     * {@code fresh}.
     */
    public static List<HostFile> inherit(
            Collection<HostFile.Found> chosen,
            List<List<HostFile.Found>> sources,
            List<HostFile.Found> pushed,
            List<String> forgotten,
            RecordVersion fresh) {
        Map<String, List<HostFile.Found>> copies = sources.stream()
                .flatMap(List::stream)
                .filter(HostFile.Found::verified)
                .collect(Collectors.groupingBy(copy -> copy.file().name()));
        List<HostFile> files = new ArrayList<>();
        for (HostFile.Found best : chosen) {
            HostFile file = best.file();
            HostRecord record = file.record();
            for (HostFile.Found other : copies.getOrDefault(file.name(), List.of())) {
                if (!other.equals(best)
                        && other.file().version().epoch() == file.version().epoch())
                    record = withProgressOf(record, other.file().record(), forgotten);
            }
            files.add(new HostFile(
                    file.name(),
                    best.verified() && record.equals(file.record()) ? file.version() : fresh,
                    HostClearance.inherited(HostClearance.resumed(record, pushed))));
        }
        return files;
    }

    /**
     * Returns the newest verified copy of each cluster. If no copy is verified, it prefers one that has a PKI, and
     * gives it the version {@code fresh}.
     */
    public static List<ClusterFile> clusters(List<ClusterFile.Found> copies, RecordVersion fresh) {
        Comparator<ClusterFile.Found> worth = Comparator.comparing(ClusterFile.Found::verified)
                .thenComparing(copy -> copy.file().pki() != null)
                .thenComparingLong(copy -> copy.file().version().epoch())
                .thenComparingLong(copy -> copy.file().version().sequence());
        SortedMap<String, ClusterFile.Found> best = new TreeMap<>();
        for (ClusterFile.Found copy : copies) best.merge(copy.file().name(), copy, BinaryOperator.maxBy(worth));
        return best.values().stream()
                .map(copy -> new ClusterFile(
                        copy.file().name(),
                        copy.verified() ? copy.file().version() : fresh,
                        withoutConsent(copy.file().record()),
                        copy.file().pki()))
                .toList();
    }

    /**
     * Adds to the owner's record what a replaced daemon has seen through: an install, or its first boot. A rewind of
     * the branch can make that daemon the owner for a while, and a system that it has answered never calls again.
     */
    public static HostRecord withProgressOf(HostRecord own, HostRecord other, List<String> forgotten) {

        boolean writes = own.activeAttempt() != null && own.activeAttempt().permit() != null;
        boolean neverInstalled = own.install() == null && !own.has(HostRecord.Mark.RETIRED);
        // An adoption spends numbers without a write, so go by the number of the install itself.
        boolean later = !writes
                && isOfThisHost(own, other, forgotten)
                && (neverInstalled
                        || (other.install() != null && other.install().reinstall() > own.reinstall()));
        boolean sameWrite = own.attempt() != null
                && own.attempt().runsInstaller()
                && own.attempt().id().equals(other.installId());
        if (other.install() != null && (later || sameWrite)) return HostClearance.inherited(other);
        Install install = own.install();
        if (install == null || !install.awaitsBoot() || !install.booted().equals(other.install())) return own;
        HostDraft draft = own.edit();
        CallEvidence.firstBoot(draft, install);
        return draft.build();
    }

    /** A rewind also brings back the records of earlier hosts that had this name, on another machine or on this one. */
    private static boolean isOfThisHost(HostRecord own, HostRecord other, List<String> forgotten) {
        MachineId machine = own.machine();
        MachineId others = other.machine();
        return machine != null
                && others != null
                && machine.bmc().equals(others.bmc())
                && Objects.equals(machine.bootMac(), others.bootMac())
                && !forgotten.contains(machine.trace());
    }

    /**
     * Drops the consent to lose pods' data. A daemon that has taken over can't tell an unused confirmation from one
     * that a rewind or a forger has put there.
     */
    private static ClusterRecord withoutConsent(ClusterRecord record) {
        ClusterDraft draft = new ClusterDraft(record);
        draft.mayLose = List.of();
        return draft.build();
    }

    private static HostFile.Found better(HostFile.Found one, HostFile.Found other) {
        if (one.verified() != other.verified()) return one.verified() ? one : other;
        if (one.verified()) return other.file().version().after(one.file().version()) ? other : one;
        // Neither copy can be believed, so take the one that forbids more.
        Comparator<HostRecord> caution = Comparator.comparing((HostRecord record) -> record.install() != null)
                .thenComparingInt(HostRecord::reinstall)
                .thenComparing(record -> record.machine() != null);
        return caution.compare(other.file().record(), one.file().record()) > 0 ? other : one;
    }

    private static boolean superseded(HostFile.Found old, HostFile.Found renamed) {
        MachineId was = old.file().record().machine();
        MachineId now = renamed.file().record().machine();
        return (renamed.verified() || !old.verified())
                && was != null
                && now != null
                && was.bmc().equals(now.bmc())
                && renamed.file().version().after(old.file().version());
    }
}
