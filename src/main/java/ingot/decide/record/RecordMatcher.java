package ingot.decide.record;

import static java.util.Objects.requireNonNull;

import ingot.decide.UntouchedHosts;
import ingot.decide.identity.MachineIdentity;
import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.status.host.Hardware;
import ingot.status.host.HostDraft;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.MachineId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds each host's record by its machine as well as by its name, so that a rename or a typo loses no install. */
public final class RecordMatcher {
    /**
     * The changes to make to the records.
     *
     * @param changed the records to store, by their new names
     * @param dropped the names whose records have gone to another host
     * @param conflicts for each blocked host, the other records that claim its machine
     */
    public record Outcome(Map<String, HostRecord> changed, Set<String> dropped, Map<String, List<String>> conflicts) {}

    private final DesiredState desired;
    private final Map<String, HostRecord> records;
    private final Map<String, Set<String>> byIdentifier = new HashMap<>();
    private final Outcome outcome = new Outcome(new TreeMap<>(), new TreeSet<>(), new TreeMap<>());

    private RecordMatcher(DesiredState desired, Map<String, HostRecord> records) {
        this.desired = desired;
        this.records = new HashMap<>(records);
        records.forEach(this::index);
    }

    public static Outcome of(DesiredState desired, Map<String, HostRecord> records) {
        RecordMatcher matcher = new RecordMatcher(desired, records);
        // One rename can free the name that another needs, so repeat. Names that are swapped in a circle never come
        // free.
        boolean moved = true;
        for (int round = 0; moved && round <= records.size(); round++) {
            moved = false;
            matcher.outcome.conflicts().clear();
            for (Host host : desired.hosts().values()) moved |= matcher.match(host);
        }
        matcher.blockClaimedAdoptions();
        return matcher.outcome;
    }

    /**
     * Blocks an adopted host whose recorded machine another host now claims. When an adopted Host names another
     * machine, its record usually moves there. Here that would leave the old machine open to the other host's takeover.
     */
    private void blockClaimedAdoptions() {
        new TreeMap<>(outcome.conflicts())
                .forEach((claimant, others) -> others.forEach(other -> {
                    Host host = desired.hosts().get(other);
                    HostRecord theirs = records.getOrDefault(claimant, HostRecord.NEW);
                    boolean claimantOwnsIt = protectsData(theirs)
                            && isOfMachine(
                                    theirs,
                                    MachineIdentity.idOf(
                                            requireNonNull(desired.hosts().get(claimant)), Hardware.UNKNOWN));
                    if (host != null && host.state() == Host.State.ADOPTED && !claimantOwnsIt)
                        outcome.conflicts().putIfAbsent(other, List.of(claimant));
                }));
    }

    private boolean match(Host host) {
        MachineId declared = MachineIdentity.idOf(host, Hardware.UNKNOWN);
        List<String> claimants = Stream.concat(identifiers(declared), possiblePorts(host))
                .flatMap(identifier -> byIdentifier.getOrDefault(identifier, Set.of()).stream())
                .filter(name -> !name.equals(host.name()))
                .distinct()
                .sorted()
                .toList();
        if (claimants.isEmpty()) return false;
        HostRecord own = records.get(host.name());
        List<String> others = claimants.stream()
                .filter(name -> !absorbed(name, host, claimants))
                .toList();
        List<String> protecting =
                others.stream().filter(name -> protectsData(record(name))).toList();
        List<String> candidates = protecting.isEmpty()
                ? others.stream()
                        .filter(name -> isOfMachine(record(name), declared))
                        .toList()
                : protecting;
        if (candidates.size() == 1) {
            String old = candidates.get(0);
            HostRecord record = record(old);
            boolean free = own == null || (!protectsData(own) && !(protecting.isEmpty() && isOfMachine(own, declared)));
            if (free
                    && isOfMachine(record, declared)
                    && !onlyTheBmcMoved(old, host)
                    && UntouchedHosts.frozenBy(desired, old, record) == null) {
                rename(old, host.name());
                return true;
            }
        }
        if (host.state() == Host.State.ADOPTED) absorb(host, declared, others);
        else if (!protecting.isEmpty()) outcome.conflicts().put(host.name(), protecting);
        return false;
    }

    /** Returns the ports through which a host without {@code bootMac} may boot for its first install. */
    private Stream<String> possiblePorts(Host host) {
        HostRecord own = records.getOrDefault(host.name(), HostRecord.NEW);
        boolean toBoot = host.bootMac() == null && host.profile() != null && host.state() != Host.State.ADOPTED;
        boolean shownHere = own.machine() != null
                && own.machine().bmc().equals(host.bmc().address().toString());
        return toBoot && shownHere && own.install() == null ? own.hardware().macs().stream() : Stream.empty();
    }

    /**
     * Whether the host has taken on the BMC address of a host that is still declared, while a {@code bootMac} still ties
     * one of the two to its own record. That is a mistyped address and no rename.
     */
    private boolean onlyTheBmcMoved(String old, Host host) {
        Host other = desired.hosts().get(old);
        if (other == null) return false;
        return keepsItsPort(other)
                || (keepsItsPort(host) && requireNonNull(record(old).machine()).bootMac() == null);
    }

    private boolean keepsItsPort(Host host) {
        MachineId machine = records.getOrDefault(host.name(), HostRecord.NEW).machine();
        return machine != null
                && host.bootMac() != null
                && host.bootMac().text().equals(machine.bootMac());
    }

    /**
     * Gives a record to the host that now names its machine. The host of the old name, if there is one, begins anew.
     */
    private void rename(String old, String name) {
        HostRecord record = record(old);
        HostRecord replaced = records.getOrDefault(name, HostRecord.NEW);
        HostDraft moved = withFormerNames(record, old, record);
        if (replaced.has(Mark.TAKEOVER_IN_DOUBT) && record.install() == null) moved.marks.add(Mark.TAKEOVER_IN_DOUBT);
        // The record's numbers were another document's, so this one's tells nothing of what is asked for.
        Host named = desired.hosts().get(name);
        if (named != null && moved.rebooting == 0) moved.spendReboot(named.reboot());
        drop(old);
        put(name, moved.build());
        Host remaining = desired.hosts().get(old);
        if (remaining == null) return;
        HostDraft left = HostRecord.NEW.edit();
        // confirmAbove counts the hosts that people switched lately. The record that is replaced here may be one of
        // them, so its time moves to the name that has come free.
        left.switchedOffAt = replaced.switchedOffAt();
        // The record may have followed a typing mistake, and with it goes the knowledge that the flag is spent.
        if (remaining.takeover() && hasInstallOrErasure(record)) left.marks.add(Mark.TAKEOVER_IN_DOUBT);
        if (!left.build().equals(HostRecord.NEW)) put(old, left.build());
    }

    /**
     * Copies the former names and the spent {@code reinstall} from other records of an adopted host's machine, which is
     * safe because an adopted host is never written. The other records stay, since they still protect their machines if
     * the adoption was a typo.
     */
    private void absorb(Host host, MachineId declared, List<String> others) {
        for (String other : others) {
            HostRecord theirs = record(other);
            if (!removed(other) && !isOfMachine(theirs, declared)) continue;
            HostRecord own = records.getOrDefault(host.name(), HostRecord.NEW);
            HostDraft merged = withFormerNames(own, other, theirs);
            merged.spend(theirs.reinstall());
            if (!merged.build().equals(own)) put(host.name(), merged.build());
        }
    }

    /**
     * Whether a removed host's record can be ignored, because a newer record of the same machine lists it as a former
     * name and knows of an install or an erasure.
     */
    private boolean absorbed(String name, Host host, List<String> claimants) {
        return removed(name)
                && Stream.concat(claimants.stream(), Stream.of(host.name()))
                        .filter(other -> !other.equals(name))
                        .map(other -> records.getOrDefault(other, HostRecord.NEW))
                        .anyMatch(other -> hasInstallOrErasure(other)
                                && (!other.has(Mark.UNVERIFIED) || record(name).has(Mark.UNVERIFIED))
                                && other.formerNames().contains(name)
                                && !record(name).formerNames().containsAll(other.formerNames()));
    }

    private static boolean hasInstallOrErasure(HostRecord record) {
        return record.install() != null || record.has(Mark.RETIRED);
    }

    private boolean removed(String name) {
        return !desired.hosts().containsKey(name) && UntouchedHosts.frozenBy(desired, name, record(name)) == null;
    }

    private static HostDraft withFormerNames(HostRecord record, String name, HostRecord named) {
        HostDraft draft = record.edit();
        draft.formerNames = Stream.of(record.formerNames(), named.formerNames(), List.of(name))
                .flatMap(List::stream)
                .distinct()
                .sorted()
                .toList();
        return draft;
    }

    /** Whether the two records make the same claim on a machine, so that they would be matched alike. */
    public static boolean sameClaim(HostRecord one, HostRecord other) {
        return protectsData(one) == protectsData(other)
                && hasInstallOrErasure(one) == hasInstallOrErasure(other)
                && identifiers(one).toList().equals(identifiers(other).toList());
    }

    /** Whether losing this record could cost data. */
    private static boolean protectsData(HostRecord record) {
        return record.install() != null
                || record.partial() != null
                || record.activeAttempt() != null
                || record.flashing()
                || record.excluded() != null
                || record.has(Mark.RETIRED)
                || record.has(Mark.UNVERIFIED);
    }

    private static boolean isOfMachine(HostRecord record, MachineId declared) {
        MachineId machine = record.machine();
        return machine != null
                && machine.bmc().equals(declared.bmc())
                && !MachineIdentity.differ(
                        machine.bootMac() != null ? machine.bootMac() : record.bootPort(), declared.bootMac());
    }

    private HostRecord record(String name) {
        return requireNonNull(records.get(name));
    }

    private void put(String name, HostRecord record) {
        drop(name);
        records.put(name, record);
        index(name, record);
        outcome.dropped().remove(name);
        outcome.changed().put(name, record);
    }

    private void drop(String name) {
        HostRecord old = records.remove(name);
        if (old != null)
            identifiers(old)
                    .forEach(identifier ->
                            requireNonNull(byIdentifier.get(identifier)).remove(name));
        outcome.changed().remove(name);
        outcome.dropped().add(name);
    }

    private void index(String name, HostRecord record) {
        identifiers(record)
                .forEach(identifier -> byIdentifier
                        .computeIfAbsent(identifier, key -> new HashSet<>(2))
                        .add(name));
    }

    /** A port that ingot has learnt is a claim too, or a mistyped {@code bootMac} would take its address away. */
    private static Stream<String> identifiers(HostRecord record) {
        return Stream.concat(identifiers(record.machine()), Stream.ofNullable(record.bootPort()));
    }

    private static Stream<String> identifiers(@Nullable MachineId machine) {
        return machine == null
                ? Stream.empty()
                : Stream.concat(Stream.of(machine.bmc()), Stream.ofNullable(machine.bootMac()));
    }
}
