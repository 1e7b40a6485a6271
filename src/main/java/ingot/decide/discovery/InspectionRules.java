package ingot.decide.discovery;

import ingot.decide.DaemonState;
import ingot.decide.identity.MachineIdentity;
import ingot.decide.wipe.DiskMatching;
import ingot.fleet.Architecture;
import ingot.fleet.Discovery;
import ingot.fleet.Mac;
import ingot.fleet.Network;
import ingot.status.discovered.DiscoveredMachine;
import ingot.status.discovered.Inspection;
import ingot.status.host.Hardware;
import ingot.status.report.BootSetup;
import ingot.status.report.Call;
import ingot.status.report.Disk;
import ingot.status.report.InstallerAbility;
import ingot.status.report.InstallerInventory;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which unknown machines are given the installer when they boot from the network, and what becomes of them. An
 * instance does not change, so any thread may use it.
 */
public final class InspectionRules {
    /** The most machines that are known only by their own word. Anyone on the boot network can make one up. */
    static final int MOST_INSPECTED = 256;

    /** An address from a pool, for as long as one inspection lasts. */
    public record Lease(String address, Network network) {}

    private final Discovery discovery;
    private final KnownMachines known;
    private final AddressPools pools;
    private final BootSetup boot;
    private final DaemonState.Dhcp dhcp;
    private final Set<String> inspectedPorts = new HashSet<>();
    private final boolean full;

    public InspectionRules(
            Discovery discovery,
            KnownMachines known,
            AddressPools pools,
            Collection<DiscoveredMachine> machines,
            BootSetup boot,
            DaemonState.Dhcp dhcp) {
        this.discovery = discovery;
        this.known = known;
        this.pools = pools;
        this.boot = boot;
        this.dhcp = dhcp;
        this.full = isFull(machines);
        machines.stream()
                .filter(machine -> machine.networkBoot() != null)
                .forEach(machine -> inspectedPorts.addAll(machine.hardware().macs()));
    }

    public static boolean isFull(Collection<DiscoveredMachine> machines) {
        return machines.stream().filter(machine -> machine.bmc() == null).count() >= MOST_INSPECTED;
    }

    /** Returns why no machine is inspected although the Fleet asks for it, or null if machines are. */
    public @Nullable String obstacle() {
        String why = null;
        if (dhcp == DaemonState.Dhcp.OFF) why = "the daemon runs with --dhcp off, and so does not hear them";
        else if (!boot.abilities().contains(InstallerAbility.INSPECT))
            why = "the boot files are missing or too old. Build them with ingot-build-installer";
        else if (leases() && discovery.pools().isEmpty()) why = "none of the Fleet's networks has a pool";
        else if (full)
            why = MOST_INSPECTED + " are listed already. Accept them, or switch networkBoot off to drop them";
        return why == null ? null : "Machines that boot from the network are not inspected, because " + why + ".";
    }

    /** Whether an unknown port gets the installer. Each machine gets it once, and goes on to its disk ever after. */
    public boolean welcomes(Mac mac, @Nullable String uuid, Architecture architecture) {
        return obstacle() == null
                && !known.hasPort(mac, uuid)
                && !inspectedPorts.contains(mac.text())
                && (architecture == Architecture.X86_64 || boot.extras().contains(BootSetup.Extra.AARCH64));
    }

    /** Whether x86-64 UEFI firmware gets shim and GRUB. Nothing shows whether Secure Boot is on, and it usually is. */
    public boolean signed() {
        return boot.extras().contains(BootSetup.Extra.SIGNED_LOADER);
    }

    /** Whether the machine needs its address from ingot, and not from another DHCP server. */
    public boolean leases() {
        return dhcp == DaemonState.Dhcp.SERVER;
    }

    /** Returns a free address in the network of {@code from}, or null if there is none. */
    public @Nullable Lease lease(String from, Set<String> leased) {
        return discovery.pools().stream()
                .filter(pool -> pool.network().contains(from))
                .flatMap(pool -> pools.forInspections(pool)
                        .filter(address ->
                                !leased.contains(address) && !address.equals(from) && !address.equals(boot.address()))
                        .limit(1)
                        .map(address -> new Lease(address, pool.network())))
                .findFirst()
                .orElse(null);
    }

    /** Returns the id of a machine that is first found by this port. */
    public static String idOf(Mac mac) {
        return mac.text().replace(':', '-');
    }

    public static DiscoveredMachine inspected(Mac mac, Architecture architecture, Call.Report report) {
        InstallerInventory seen = report.machine();
        List<Disk> disks = DiskMatching.real(report.disks());
        var hardware = new Hardware(
                seen.manufacturer(),
                seen.model(),
                report.serials().stream()
                        .filter(serial -> MachineIdentity.serial(serial) != null)
                        .findFirst()
                        .orElse(null),
                report.uuid(),
                seen.cpus(),
                seen.usableMiB() == null ? null : (seen.usableMiB() + 1023) / 1024,
                Stream.concat(Stream.of(mac.text()), seen.macs().stream()).toList(),
                disks.stream()
                        .map(disk -> new Hardware.Drive(disk.name(), disk.model(), disk.serial(), disk.sizeBytes()))
                        .toList());
        int withData = (int) disks.stream().filter(Disk::holdsData).count();
        return new DiscoveredMachine(
                SameMachine.joined(hardware, Hardware.UNKNOWN),
                null,
                new Inspection(mac.text(), report.mode(), architecture, seen.bmcAddress(), withData));
    }

    /** Whether the other record is of the machine that has just been inspected. */
    public static boolean repeats(DiscoveredMachine inspected, DiscoveredMachine other) {
        return other.bmc() != null
                ? ScanRules.repeats(other, inspected)
                : SameMachine.byInspection(inspected.hardware(), other.hardware());
    }
}
