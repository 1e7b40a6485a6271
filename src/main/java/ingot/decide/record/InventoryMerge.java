package ingot.decide.record;

import static java.util.Objects.requireNonNullElse;

import ingot.decide.HostContext;
import ingot.decide.bmc.BmcReadings;
import ingot.decide.bmc.BmcSetting;
import ingot.decide.identity.MachineIdentity;
import ingot.decide.wipe.DiskMatching;
import ingot.status.Condition;
import ingot.status.Finding;
import ingot.status.Reason;
import ingot.status.Text;
import ingot.status.host.FirmwareVersions;
import ingot.status.host.Hardware;
import ingot.status.host.Health;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import ingot.status.report.Call;
import ingot.status.report.InstallerInventory;
import ingot.status.report.Inventory;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Merges what the BMC and the installer say about a machine into its record, in such a way that the record seldom
 * changes. Nothing here acts on the machine.
 */
public final class InventoryMerge {
    /** The inventory is read again after this long, because people update firmware without telling ingot. */
    public static final Duration INVENTORY_LIFE = Duration.ofDays(1);

    /**
     * Bad health is shown at once, and for this many power checks after it was last seen. A value that flaps therefore
     * causes only one commit.
     */
    private static final int CHECKS_TO_RECOVER = 30;

    private InventoryMerge() {}

    public static void take(HostContext context, Inventory inventory) {
        context.draft.hardware = merged(context.draft.hardware, inventory.hardware());
        context.draft.firmware = inventory.firmware().over(context.draft.firmware);
        Health health = health(
                context.bmc.readings(),
                context.draft.health,
                context.policy.powerCheckEvery().multipliedBy(CHECKS_TO_RECOVER));
        context.draft.health = health;
        context.condition(
                Condition.HEALTHY,
                health == null || health.state() == Health.State.OK
                        ? null
                        : new Finding(
                                Reason.HARDWARE_UNHEALTHY,
                                "The BMC reports the machine's health as %s%s."
                                        .formatted(
                                                Text.camel(health.state().name(), false),
                                                health.faults().isEmpty() ? "" : ": " + Text.names(health.faults()))));
    }

    /**
     * Returns the worst health within the window. The recorded health stands for the time before this process began to
     * look.
     */
    private static @Nullable Health health(BmcReadings readings, @Nullable Health recorded, Duration window) {
        Instant since = readings.healthSince();
        if (since == null) return recorded;
        Instant from = Collections.max(readings.healths().values()).minus(window);
        return readings.healths().entrySet().stream()
                .filter(seen -> seen.getValue().isAfter(from))
                .map(Map.Entry::getKey)
                .reduce(recorded != null && since.isAfter(from) ? recorded : Health.OK, Health::and);
    }

    /** Adds from the installer's report what the BMC leaves out. */
    public static void take(HostContext context, Call.Report report) {
        InstallerInventory seen = report.machine();
        Integer usable = seen.usableMiB();
        Hardware known = context.draft.hardware;
        var found = new Hardware(
                either(known.manufacturer(), seen.manufacturer()),
                either(known.model(), seen.model()),
                null,
                null,
                seen.cpus(),
                usable == null ? null : (usable + 1023) / 1024,
                seen.macs(),
                DiskMatching.real(report.disks()).stream()
                        .map(disk -> new Hardware.Drive(disk.name(), disk.model(), disk.serial(), disk.sizeBytes()))
                        .toList());
        // After a restart the BMC has not been asked yet, so the record stands in for its answer.
        Inventory bmc = context.bmc.inventory() != null
                ? context.bmc.inventory().value()
                : new Inventory(known, false, requireNonNullElse(context.draft.firmware, FirmwareVersions.UNKNOWN));
        context.draft.hardware = merged(merged(known, found), bmc.hardware());
        context.draft.firmware =
                bmc.firmware().over(new FirmwareVersions(seen.biosVersion(), null).over(context.draft.firmware));
    }

    /** Forgets what was seen of the machine, because the host now names another one. */
    static void forget(HostContext context) {
        context.draft.firmware = null;
        context.draft.flashes = List.of();
        context.draft.marks.remove(HostRecord.Mark.BIOS_UNTRIED);
        context.draft.burnIn = null;
        context.draft.disks = List.of();
        context.draft.bootDevices = null;
        context.draft.bootPort = null;
        context.draft.marks.removeAll(List.of(Mark.HAD_SEVERAL_DISKS, Mark.UNSEEN_DISKS));
        context.draft.health = null;
        context.draft.condition(Condition.HEALTHY, null);
        BmcSetting.ALL.forEach(setting -> setting.forget(context));
    }

    /**
     * Merges a reading into what is known. A gap in the reading erases nothing, unless the reading is of another
     * machine.
     */
    private static Hardware merged(Hardware known, Hardware read) {
        if (MachineIdentity.differ(read.serial(), known.serial())
                || MachineIdentity.otherUuid(read.uuid(), known.uuid())) return read;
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
