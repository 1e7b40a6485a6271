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

/** Holds a machine to what its profile requires. Each check gives what is short, or nothing. */
public final class HardwareRequirements {
    private HardwareRequirements() {}

    /** Disks wait for the installer: BMCs leave some out, and list the members of a RAID volume in its place. */
    public static @Nullable Finding beforeReboot(Host host, Hardware bmc) {
        HardwareSpec.Requires least = host.needs().requires();
        List<String> lacks = new ArrayList<>();
        if (bmc.cpus() != null && bmc.cpus() < least.cpus())
            lacks.add(cpus(least) + ", and its BMC shows " + bmc.cpus());
        if (bmc.memoryGiB() != null && bmc.memoryGiB() < least.memoryGiB())
            lacks.add(memory(least) + ", and its BMC shows " + bmc.memoryGiB());
        return finding(host, lacks, "It is left as it is.");
    }

    /** What the installer can't count is taken from the record. What nobody can count is short. */
    static @Nullable Finding beforeWrite(Host host, Hardware known, Call.Report report) {
        HardwareSpec.Requires least = host.needs().requires();
        InstallerInventory seen = report.machine();
        List<String> lacks = new ArrayList<>();
        int cpus = requireNonNullElse(seen.cpus(), requireNonNullElse(known.cpus(), 0));
        if (cpus < least.cpus())
            lacks.add(cpus(least) + (cpus == 0 ? ", and they could not be counted" : ", and it has " + cpus));
        long usable = seen.usableMiB() != null ? seen.usableMiB() : 1024L * requireNonNullElse(known.memoryGiB(), 0);
        if (usable < usableMiB(least.memoryGiB()))
            lacks.add(memory(least)
                    + (usable == 0 ? ", and it could not be measured" : ", and it has " + usable + " MiB"));
        List<Disk> real = DiskMatching.real(report.disks());
        long disks = real.stream()
                .filter(disk -> disk.sizeBytes() >> 30 >= least.diskGiB())
                .count();
        if (disks < least.disks()) {
            lacks.add("%s%s, and it has %d: the installer sees %s"
                    .formatted(
                            Text.count(least.disks(), "disk"),
                            least.diskGiB() == 0 ? "" : " of " + least.diskGiB() + " GiB or more",
                            disks,
                            DiskMatching.describe(real)));
        }
        return finding(host, lacks, "Nothing was written.");
    }

    /** Firmware and the kernel keep some for themselves. */
    private static long usableMiB(int installedGiB) {
        return installedGiB * 1024L * 95 / 100 - 256;
    }

    private static String cpus(HardwareSpec.Requires least) {
        return Text.count(least.cpus(), "CPU socket");
    }

    private static String memory(HardwareSpec.Requires least) {
        return least.memoryGiB() + " GiB of memory";
    }

    private static @Nullable Finding finding(Host host, List<String> lacks, String outcome) {
        return lacks.isEmpty()
                ? null
                : new Finding(
                        Reason.REQUIREMENTS_NOT_MET,
                        "The profile %s requires %s. %s".formatted(host.profile(), String.join("; ", lacks), outcome));
    }
}
