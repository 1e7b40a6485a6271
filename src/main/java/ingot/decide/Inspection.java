package ingot.decide;

import static java.util.Objects.requireNonNullElse;

import ingot.status.Call;
import ingot.status.Condition;
import ingot.status.Finding;
import ingot.status.FirmwareVersions;
import ingot.status.Hardware;
import ingot.status.Health;
import ingot.status.HostRecord.Mark;
import ingot.status.Inspected;
import ingot.status.Inventory;
import ingot.status.Reason;
import ingot.status.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Takes what a BMC and an installer say of a machine into its record, so that the record changes seldom. Nothing here acts. */
final class Inspection {
    /** Firmware is updated behind ingot's back. */
    static final Duration INVENTORY_LIFE = Duration.ofDays(1);

    /** Bad health is shown at once, and for so many sweeps after it was last seen. A value that flaps makes one commit. */
    private static final int SWEEPS_TO_RECOVER = 30;

    private Inspection() {}

    static void take(Turn t, Inventory inventory) {
        t.r.hardware = merged(t.r.hardware, inventory.hardware());
        t.r.firmware = inventory.firmware().over(t.r.firmware);
        Health health =
                health(t.bmc.survey(), t.r.health, t.policy.powerCheckEvery().multipliedBy(SWEEPS_TO_RECOVER));
        t.r.health = health;
        t.condition(
                Condition.HEALTHY,
                health == null || health.state() == Health.State.OK
                        ? null
                        : new Finding(
                                Reason.HARDWARE_UNHEALTHY,
                                "Its BMC reports its health as %s%s."
                                        .formatted(
                                                Text.camel(health.state().name(), false),
                                                health.faults().isEmpty() ? "" : ": " + Text.names(health.faults()))));
    }

    /** The worst within the window. The record stands for the time before this process began to look. */
    private static @Nullable Health health(Survey survey, @Nullable Health recorded, Duration window) {
        Instant since = survey.healthSince();
        if (since == null) return recorded;
        Instant from = Collections.max(survey.healths().values()).minus(window);
        return survey.healths().entrySet().stream()
                .filter(seen -> seen.getValue().isAfter(from))
                .map(Map.Entry::getKey)
                .reduce(recorded != null && since.isAfter(from) ? recorded : Health.OK, Health::and);
    }

    /** The installer supplies what the BMC leaves out. */
    static void take(Turn t, Call.Report report) {
        Inspected seen = report.machine();
        Integer usable = seen.usableMiB();
        Hardware known = t.r.hardware;
        var found = new Hardware(
                either(known.manufacturer(), seen.manufacturer()),
                either(known.model(), seen.model()),
                null,
                null,
                seen.cpus(),
                usable == null ? null : (usable + 1023) / 1024,
                seen.macs(),
                Disks.real(report.disks()).stream()
                        .map(disk -> new Hardware.Drive(disk.name(), disk.model(), disk.serial(), disk.sizeBytes()))
                        .toList());
        // After a restart the BMC has not been asked yet, and the record speaks for it.
        Inventory bmc = t.bmc.inventory() != null
                ? t.bmc.inventory().value()
                : new Inventory(known, false, requireNonNullElse(t.r.firmware, FirmwareVersions.UNKNOWN));
        t.r.hardware = merged(merged(known, found), bmc.hardware());
        t.r.firmware = bmc.firmware().over(new FirmwareVersions(seen.biosVersion(), null).over(t.r.firmware));
    }

    /** What was seen of one machine says nothing of another. */
    static void forget(Turn t) {
        t.r.firmware = null;
        t.r.disks = List.of();
        t.r.marks.removeAll(List.of(Mark.HAD_SEVERAL_DISKS, Mark.UNSEEN_DISKS));
        t.r.health = null;
        t.r.condition(Condition.HEALTHY, null);
        BiosRules.forget(t);
    }

    /** A hole in one reading erases nothing that was known, unless this is another machine. */
    private static Hardware merged(Hardware known, Hardware read) {
        if (Identity.differ(read.serial(), known.serial()) || Identity.otherUuid(read.uuid(), known.uuid()))
            return read;
        return new Hardware(
                either(read.manufacturer(), known.manufacturer()),
                either(read.model(), known.model()),
                either(read.serial(), known.serial()),
                either(read.uuid(), known.uuid()),
                either(read.cpus(), known.cpus()),
                either(read.memoryGiB(), known.memoryGiB()),
                read.macs().isEmpty() ? known.macs() : read.macs(),
                read.disks().isEmpty() ? known.disks() : read.disks());
    }

    private static <T> @Nullable T either(@Nullable T first, @Nullable T second) {
        return first != null ? first : second;
    }
}
