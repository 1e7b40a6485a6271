package ingot.decide.confirm;

import ingot.decide.firmware.FlashRules;
import ingot.decide.identity.BmcIdentity;
import ingot.decide.wipe.WipeReason;
import ingot.fleet.Host;
import ingot.status.Power;
import ingot.status.host.Attempt;
import ingot.status.host.HostDraft;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.Install;
import ingot.status.host.Milestone;
import ingot.status.host.SeenDisk;
import ingot.status.host.SeenDisk.Contents;
import ingot.status.host.Target;
import ingot.status.host.Target.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lists what a host's next step would harm although no rule allows it. A confirmation must name each of these targets.
 * Their texts are stored and hashed, so they must not be reworded.
 */
public final class ConfirmationTargets {
    private ConfirmationTargets() {}

    public static List<Target> of(Host host, HostRecord record, ClearanceCheck.Kind step) {
        if (step == ClearanceCheck.Kind.ACCEPT)
            return Stream.ofNullable(BmcIdentity.contradiction(host, record)).toList();
        List<Target> targets = new ArrayList<>();
        Attempt attempt = record.activeAttempt();
        boolean stopIsAhead = attempt == null
                || attempt.step() == Attempt.Step.POWER_OFF
                || (attempt.step() == Attempt.Step.JOIN
                        && record.membership() != null
                        && record.membership().hasStaleInit());
        if (record.failure() != null && stopIsAhead)
            targets.addAll(record.failure().held());
        else if (record.failure() != null)
            record.failure().held().stream()
                    .filter(target -> target.kind() == Kind.UNWATCHED_KUBEADM)
                    .forEach(targets::add);
        if (record.departure() != null) targets.addAll(record.departure().held());
        // A new confirmation replaces the one before it, so it must name any disk that was already confirmed again.
        if (record.cleared() != null && !targets.isEmpty() && targets.stream().noneMatch(Target::onDisk))
            record.cleared().confirmed().stream().filter(Target::onDisk).forEach(targets::add);
        if (record.power() == Power.OFF) targets.removeIf(target -> target.kind() == Kind.FORCE_OFF);
        if (step == ClearanceCheck.Kind.FLASH)
            Stream.ofNullable(FlashRules.target(host, record)).forEach(targets::add);
        if (step == ClearanceCheck.Kind.REBOOT && record.has(Mark.REBOOT_IN_DOUBT))
            targets.add(BmcIdentity.machine(
                    Kind.MACHINE,
                    host,
                    record,
                    "may have been restarted for this already, while ingot was not watching"));
        // If the records were lost, someone may be at work in the rescue system.
        if (step == ClearanceCheck.Kind.RESCUE
                && record.power() == Power.ON
                && record.install() == null
                && record.attempt() == null
                && record.confirmedMachine() == null)
            targets.add(BmcIdentity.machine(
                    Kind.MACHINE, host, record, "is running a system of which ingot has no record"));
        if (step == ClearanceCheck.Kind.ERASE && targets.stream().noneMatch(Target::onDisk))
            targets.addAll(toErase(host, record));
        if (stopIsAhead
                && step != ClearanceCheck.Kind.LEAVE
                && record.power() == Power.ON
                && !record.has(Mark.POWERED_BY_INGOT)) {
            Target unlisted = BmcIdentity.unlistedBootMac(host, record);
            if (unlisted != null) targets.add(unlisted);
            if (step == ClearanceCheck.Kind.RESTART && record.has(Mark.BOOT_UNWATCHED))
                targets.add(BmcIdentity.machine(
                        Kind.MACHINE,
                        host,
                        record,
                        "is on, and may run another system than the install that never called in"));
            if (WipeReason.of(host, record) == WipeReason.FIRST_INSTALL) targets.addAll(takeover(host, record));
        }
        // The target gives the serial and the model, so it is offered only once the BMC has shown them.
        if (stopIsAhead
                && host.takeover()
                && record.progress().atLeast(Milestone.BMC_REACHED)
                && WipeReason.of(host, record) == WipeReason.FIRST_INSTALL)
            Stream.ofNullable(BmcIdentity.unnamedMachine(host, record)).forEach(targets::add);
        return targets;
    }

    private static List<Target> takeover(Host host, HostRecord record) {
        if (!host.takeover() || WipeReason.takeoverIsUnspent(host, record)) return List.of();
        // A confirmation removes TAKEOVER_IN_DOUBT. The text is chosen without that mark, so that it stays the same
        // after the confirmation if the flag is spent as well.
        HostDraft unmarked = record.edit();
        unmarked.marks.remove(Mark.TAKEOVER_IN_DOUBT);
        String why = WipeReason.takeoverIsUnspent(host, unmarked.build())
                ? "is running, and no record tells whether takeover has been used on it already"
                : "is running, and takeover was spent by an earlier write";
        return List.of(BmcIdentity.machine(Kind.TAKEOVER, host, record, why));
    }

    /**
     * Returns the disks of an erasure, as far as the record knows them. If the installer then reports more, ingot asks
     * for another confirmation.
     */
    public static List<Target> toErase(Host host, HostRecord record) {
        Install install = record.install();
        List<String> own = Stream.concat(
                        install == null ? Stream.empty() : install.disks().stream(),
                        Stream.ofNullable(record.partial()))
                .distinct()
                .toList();
        List<Target> targets = new ArrayList<>();
        for (SeenDisk disk : record.disks()) {
            // The record's list of disks comes from a report that was made before the unfinished write.
            boolean writtenSince = disk.key().equals(record.partial())
                    && (disk.contents() == Contents.NOTHING
                            || (disk.contents() == Contents.DATA && !record.has(Mark.WRITE_UNWATCHED)));
            if (writtenSince) targets.add(disk.as(Kind.OWN_DISK));
            else if (own.contains(disk.key()) || disk.contents().own() || host.erase() == Host.Erase.ALL)
                targets.add(toErase(host, disk));
        }
        for (String key : own) {
            if (record.disks().isEmpty())
                targets.add(new Target(Kind.OWN_DISK, key, sizeOf(key, record), SeenDisk.OWN));
        }
        return targets;
    }

    public static Target toErase(Host host, SeenDisk disk) {
        if (disk.contents().own()) return disk.as(Kind.OWN_DISK);
        boolean plain = disk.contents() == Contents.NOTHING || disk.contents() == Contents.DATA;
        if (plain && host.erase() == Host.Erase.ALL) return disk.as(Kind.WHOLE_DISK);
        // An empty disk has no data to lose, so any confirmation that names the disk will do.
        if (disk.contents() == Contents.NOTHING)
            return new Target(Kind.OWN_DISK, disk.key(), disk.sizeBytes(), disk.found());
        return disk.as(Kind.DISK);
    }

    /** Returns a disk's size from the inventory, which is the only place where a record of release 0.1.0 has it. */
    private static @Nullable Long sizeOf(String key, HostRecord record) {
        return record.hardware().disks().stream()
                .filter(drive -> key.equals("serial " + drive.serial()))
                .flatMap(drive -> Stream.ofNullable(drive.sizeBytes()))
                .findFirst()
                .orElse(null);
    }

    public static Target forceOff(Host host, HostRecord record) {
        return BmcIdentity.machine(Kind.FORCE_OFF, host, record, "did not shut down, and would have its power cut");
    }

    public static boolean confirmed(HostRecord record, Target target) {
        return record.cleared() != null && record.cleared().covers(target);
    }

    public static boolean anyConfirmed(HostRecord record, Kind kind) {
        return record.cleared() != null
                && record.cleared().confirmed().stream().anyMatch(target -> target.kind() == kind);
    }

    public static String describe(List<Target> targets) {
        return targets.stream().map(Target::describe).collect(Collectors.joining(" "));
    }
}
