package ingot.simulator;

import ingot.fleet.BmcAddress;
import ingot.fleet.BmcAddress.Protocol;
import ingot.fleet.BootMode;
import io.vertx.core.Vertx;

/** One host of a {@link Rack}: a machine, its BMC and its YAML. Any thread except an event loop may use a host. */
public final class SimulatedHost {
    /** Counts what was done to the host. The writes and erasures are totals over all its disks. */
    public record Counts(
            int powerOns,
            int boots,
            int forcedPowerOffs,
            int bmcRequests,
            int bmcChanges,
            int refusedLogins,
            int openSessions,
            int writesBegun,
            int writesFinished,
            int erasures) {}

    private final RackPlan.Slot slot;
    private final Machine machine;
    private final SecretFiles secret;
    private final BmcPort bmc;

    SimulatedHost(Vertx vertx, RackPlan.Slot slot, Machine machine, SecretFiles secret) {
        this.slot = slot;
        this.machine = machine;
        this.secret = secret;
        bmc = new BmcPort(vertx, machine, slot.protocol(), slot.vendor(), secret.account);
    }

    public String name() {
        return slot.name();
    }

    public String rack() {
        return slot.rack();
    }

    /** Returns the IP address that the host's YAML declares. */
    public String address() {
        return slot.address();
    }

    public BootMode bootMode() {
        return slot.bootMode();
    }

    public Vendor vendor() {
        return slot.vendor();
    }

    public String secretName() {
        return slot.secret();
    }

    /** Returns the BMC's real address, even if a fault puts another in the YAML. */
    public BmcAddress bmcAddress() {
        return bmc.address;
    }

    public BmcAccount bmcAccount() {
        return bmc.account;
    }

    /** Returns the machine, which has the power button, the console, the disks and the loss rate. */
    public Machine machine() {
        return machine;
    }

    /** Returns the first of the host's two disks, which its YAML names as the root disk. */
    public SimulatedDisk rootDisk() {
        return machine.disks().get(0);
    }

    /** Returns the path of the host's file in the fleet repository. */
    public String path() {
        return "hosts/" + rack() + "/" + name() + ".yaml";
    }

    /** Returns the Host document, with further lines of the spec such as {@code reinstall: 1}. */
    public String yaml(String... more) {
        return Manifests.host(slot, machine, bmc.address, more);
    }

    /** Returns the same document as {@link #yaml}, but with a BMC address that asks for virtual media. */
    public String yamlForMedia(String... more) {
        BmcAddress at = bmc.address;
        return Manifests.host(
                slot,
                machine,
                new BmcAddress(
                        at.protocol(), at.host(), at.port(), at.systemPath(), BmcAddress.BootMethod.VIRTUAL_MEDIA),
                more);
    }

    public void set(Fault fault) {
        if ((fault == Fault.WRONG_FINGERPRINT && slot.protocol() != Protocol.REDFISH)
                || (fault == Fault.WRONG_SYSTEM_PATH && slot.protocol() == Protocol.IPMI)) {
            throw new IllegalArgumentException(
                    name() + " can't have " + fault + ", since its BMC is " + bmc.address + ".");
        }
        change(fault, true);
    }

    /** Clears the fault. If the fault has made the machine hang, the machine hangs until it is reset. */
    public void clear(Fault fault) {
        change(fault, false);
    }

    /** Clears every fault that was set on this host. */
    public void clearFaults() {
        for (Fault fault : Fault.values()) {
            if (machine.has(fault)) clear(fault);
        }
    }

    private synchronized void change(Fault fault, boolean present) {
        if (fault == Fault.BMC_PORT_CLOSED) bmc.setOpen(!present);
        if (fault == Fault.SECRET_MISSING || fault == Fault.WRONG_PASSWORD) secret.change(fault, present);
        if (present) machine.set(fault);
        else machine.clear(fault);
    }

    public Counts counts() {
        Machine.Counts power = machine.counts();
        SimulatedBmc.Counts asked = bmc.counts();
        return new Counts(
                power.powerOns(),
                power.boots(),
                power.forcedPowerOffs(),
                asked.requests(),
                asked.changes(),
                asked.refusedLogins(),
                asked.openSessions(),
                machine.disks().stream().mapToInt(SimulatedDisk::writesBegun).sum(),
                machine.disks().stream().mapToInt(SimulatedDisk::writesFinished).sum(),
                machine.disks().stream().mapToInt(SimulatedDisk::erasures).sum());
    }

    @Override
    public String toString() {
        return name();
    }
}
