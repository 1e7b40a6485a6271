package ingot.decide.firmware;

import ingot.fleet.DesiredState;
import ingot.fleet.FirmwareSpec;
import ingot.fleet.Host;
import ingot.status.Finding;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.Text;
import ingot.status.host.Flash;
import ingot.status.host.Flash.Step;
import ingot.status.host.HostDraft;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Decides which hosts are offered the update that is due for them. One host of a model tries a file alone, the others
 * follow once it has worked there, and the first failure stops them all.
 */
public final class FlashRollouts {

    /**
     * The changes to make, and the waits that remain.
     *
     * @param changes what to change in each host's record, by host
     * @param waits why a host's update may not go ahead, by host
     */
    public record Outcome(Map<String, Consumer<HostDraft>> changes, Map<String, Finding> waits) {}

    private record Entry(Host host, HostRecord record, Flash flash) {}

    private record Fleet(Map<String, Set<String>> modelsByProfile, Map<String, Long> hostsByBmc) {}

    private FlashRollouts() {}

    public static Outcome decide(DesiredState desired, SortedMap<String, HostRecord> records) {
        Map<String, List<Entry>> rollouts = new TreeMap<>();
        Map<String, String> failedOn = new HashMap<>();
        records.forEach((name, record) -> {
            if (record.flashes().isEmpty() || record.has(Mark.UNDECLARED) || record.excluded() != null) return;
            Host host = desired.hosts().get(name);
            for (Flash flash : record.flashes()) {
                // A failure still counts while its host's document is broken.
                if (flash.failure() != null) failedOn.putIfAbsent(flash.plan().rollout(), name);
                if (host != null)
                    rollouts.computeIfAbsent(flash.plan().rollout(), key -> new ArrayList<>())
                            .add(new Entry(host, record, flash));
            }
        });
        var outcome = new Outcome(new TreeMap<>(), new TreeMap<>());
        if (rollouts.isEmpty()) return outcome;
        var fleet = new Fleet(
                modelsByProfile(desired, records),
                desired.hosts().values().stream()
                        .collect(Collectors.groupingBy(
                                host -> host.bmc().address().endpoint(), Collectors.counting())));
        rollouts.forEach((key, entries) -> decide(entries, failedOn.get(key), fleet, outcome));
        return outcome;
    }

    private static Map<String, Set<String>> modelsByProfile(DesiredState desired, Map<String, HostRecord> records) {
        Map<String, Set<String>> models = new HashMap<>();
        for (Host host : desired.hosts().values()) {
            String model =
                    records.getOrDefault(host.name(), HostRecord.NEW).hardware().model();
            if (model != null && host.profile() != null)
                models.computeIfAbsent(host.profile(), key -> new TreeSet<>(String.CASE_INSENSITIVE_ORDER))
                        .add(model.strip());
        }
        return models;
    }

    private static void decide(List<Entry> entries, @Nullable String failedOn, Fleet fleet, Outcome outcome) {
        boolean proven = entries.stream().anyMatch(FlashRollouts::proves);
        // A control plane is the worst place for a trial, and its only host would never get a turn.
        Entry pioneer = entries.stream()
                .filter(entry -> entry.flash().step() != Step.DUE || unfit(entry, fleet) == null)
                .filter(entry -> !endedWithoutProof(entry))
                .min(Comparator.comparing(FlashRollouts::mayGiveWay)
                        .thenComparing(FlashRollouts::isControlPlane)
                        .thenComparing(entry -> entry.flash().step() == Step.DUE))
                .orElse(null);
        for (Entry entry : entries) {
            Flash flash = entry.flash();
            String name = entry.host().name();
            if (flash.step().compareTo(Step.WRITING) > 0) continue;
            Finding wait = failedOn == null || failedOn.equals(name)
                    ? unfit(entry, fleet)
                    : new Finding(Reason.ROLL_HALTED, "The update has halted, since it failed on " + failedOn + ".");
            if (wait == null && mayGiveWay(entry) && !proven && pioneer != null && !pioneer.equals(entry))
                wait = waitFor(pioneer);
            if (wait != null) outcome.waits().put(name, wait);
            if (wait == null && flash.step() == Step.DUE)
                outcome.changes().put(name, draft -> draft.flash(flash.offered(!proven)));
            if (wait != null && (flash.step() == Step.OFFERED || flash.step() == Step.STOPPING))
                outcome.changes().put(name, draft -> {
                    FirmwareSync.withdraw(draft, flash);
                    draft.flash(Flash.due(flash.plan()));
                });
        }
    }

    /** A control plane is up before its workers, so it may have been offered the trial for want of another host. */
    private static boolean mayGiveWay(Entry entry) {
        Flash flash = entry.flash();
        return flash.step() == Step.DUE
                || (flash.step() == Step.OFFERED
                        && isControlPlane(entry)
                        && entry.record().departure() == null);
    }

    private static boolean isControlPlane(Entry entry) {
        return entry.host().member() != null && entry.host().member().controlPlane();
    }

    private static Finding waitFor(Entry pioneer) {
        boolean stuck = pioneer.flash().step().compareTo(Step.WRITING) >= 0
                && !pioneer.record().underWay();
        return stuck
                ? new Finding(
                        Reason.ROLL_HALTED,
                        "The update has halted, since %s was given the file first, and is %s."
                                .formatted(
                                        pioneer.host().name(), pioneer.record().phase()))
                : new Finding(Reason.WAITING_FOR_TURN, pioneer.host().name() + " tries the file first.");
    }

    /** Whether nothing more will be learnt from that host, so that another must try the file. */
    private static boolean endedWithoutProof(Entry entry) {
        HostRecord record = entry.record();
        return entry.flash().step() == Step.ENDED
                && (record.has(Mark.UNVERIFIED) || (record.phase() == Phase.READY && !proves(entry)));
    }

    /** Whether the file has worked on that host, and the host has come back since. */
    private static boolean proves(Entry entry) {
        return entry.flash().step() == Step.ENDED
                && entry.flash().failure() == null
                && !entry.record().has(Mark.UNVERIFIED)
                && (entry.flash().plan().part() != FirmwareSpec.Part.BIOS
                        || !entry.record().has(Mark.BIOS_UNTRIED));
    }

    /** Returns why the file is not for this machine as it is declared, or null if it is. */
    private static @Nullable Finding unfit(Entry entry, Fleet fleet) {
        Flash.Plan plan = entry.flash().plan();
        // The other hosts would get their power commands through a BMC that is being written.
        if (plan.part() == FirmwareSpec.Part.BMC
                && fleet.hostsByBmc().getOrDefault(entry.host().bmc().address().endpoint(), 0L) > 1)
            return new Finding(Reason.FIRMWARE_DIFFERS, "The BMC serves several hosts, so ingot does not flash it.");
        FirmwareSpec spec = FirmwareSync.declared(entry.host(), plan.part(), plan.model());
        Set<String> covered = fleet.modelsByProfile().getOrDefault(entry.host().profile(), Set.of());
        if (spec == null || spec.model() != null || covered.size() <= 1) return null;
        return new Finding(
                Reason.FIRMWARE_DIFFERS,
                "The file names no model, and the profile covers several: " + Text.names(List.copyOf(covered)) + ".");
    }
}
