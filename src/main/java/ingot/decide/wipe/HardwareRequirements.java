package ingot.decide.wipe;

import static java.util.Objects.requireNonNullElse;

import ingot.fleet.HardwareSpec;
import ingot.fleet.Host;
import ingot.status.Finding;
import ingot.status.Reason;
import ingot.status.Text;
import ingot.status.host.Hardware;
import ingot.status.report.Call;
import ingot.status.report.Disk;
import ingot.status.report.InstallerInventory;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Checks a machine against its profile's {@code requires}. Each check returns what the machine lacks, or null if it
 * lacks nothing.
 */
public final class HardwareRequirements {
    private HardwareRequirements() {}

    /**
     * Checks the CPUs and the memory that the BMC shows. Disks are left to the installer, because BMCs omit some, and
     * list the members of a RAID volume in place of the volume.
     */
    public static @Nullable Finding beforeReboot(Host host, Hardware bmc) {
        HardwareSpec.Requires required = host.needs().requires();
        List<String> lacks = new ArrayList<>();
        if (bmc.cpus() != null && bmc.cpus() < required.cpus())
            lacks.add(cpus(required) + ", and the BMC shows " + bmc.cpus());
        if (bmc.memoryGiB() != null && bmc.memoryGiB() < required.memoryGiB())
            lacks.add(memory(required) + ", and the BMC shows " + bmc.memoryGiB());
        return finding(host, lacks, "The machine is left as it is.");
    }

    /**
     * Checks the installer's report. A count that the report lacks is taken from the record, and a count that both lack
     * fails the check.
     */
    static @Nullable Finding beforeWrite(Host host, Hardware known, Call.Report report) {
        HardwareSpec.Requires required = host.needs().requires();
        InstallerInventory seen = report.machine();
        List<String> lacks = new ArrayList<>();
        int cpus = requireNonNullElse(seen.cpus(), requireNonNullElse(known.cpus(), 0));
        if (cpus < required.cpus())
            lacks.add(
                    cpus(required) + (cpus == 0 ? ", and they could not be counted" : ", and the machine has " + cpus));
        long usable = seen.usableMiB() != null ? seen.usableMiB() : 1024L * requireNonNullElse(known.memoryGiB(), 0);
        if (usable < usableMiB(required.memoryGiB()))
            lacks.add(memory(required)
                    + (usable == 0
                            ? ", and the memory could not be measured"
                            : ", and the machine has " + usable + " MiB"));
        List<Disk> real = DiskMatching.real(report.disks());
        long disks = real.stream()
                .filter(disk -> disk.sizeBytes() >> 30 >= required.diskGiB())
                .count();
        if (disks < required.disks()) {
            lacks.add("%s%s, and the machine has %d: the installer sees %s"
                    .formatted(
                            Text.count(required.disks(), "disk"),
                            required.diskGiB() == 0 ? "" : " of " + required.diskGiB() + " GiB or more",
                            disks,
                            DiskMatching.describe(real)));
        }
        return finding(host, lacks, "Nothing was written.");
    }

    /** Returns the least memory that Linux should see, since the firmware and the kernel keep some for themselves. */
    private static long usableMiB(int installedGiB) {
        return installedGiB * 1024L * 95 / 100 - 256;
    }

    private static String cpus(HardwareSpec.Requires required) {
        return Text.count(required.cpus(), "CPU socket");
    }

    private static String memory(HardwareSpec.Requires required) {
        return required.memoryGiB() + " GiB of memory";
    }

    private static @Nullable Finding finding(Host host, List<String> lacks, String outcome) {
        return lacks.isEmpty()
                ? null
                : new Finding(
                        Reason.REQUIREMENTS_NOT_MET,
                        "The profile '%s' requires %s. %s"
                                .formatted(host.profile(), String.join("; ", lacks), outcome));
    }
}
