package ingot.simulator;

import ingot.fleet.BmcAddress;
import ingot.fleet.BmcAddress.Protocol;
import ingot.fleet.BootMode;
import io.vertx.core.Vertx;

/** A host of a {@link Rack}: a machine, its BMC and its declaration. Any thread but an event loop may call. */
public final class SimulatedHost {
    /** What was done to the host. The writes and erasures are those of all its disks. */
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

    /** The one that its YAML declares. */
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

    /** Where the BMC is, whatever the YAML says. */
    public BmcAddress bmcAddress() {
        return bmc.address;
    }

    /** For its power button, its console, its disks and its loss rate. */
    public Machine machine() {
        return machine;
    }

    /** The first of its two disks, which its YAML names. */
    public SimulatedDisk rootDisk() {
        return machine.disks().get(0);
    }

    /** Its file in the fleet repository. */
    public String path() {
        return "hosts/" + rack() + "/" + name() + ".yaml";
    }

    /** Its Host document, with further lines of the spec such as {@code reinstall: 1}. */
    public String yaml(String... more) {
        return Manifests.host(slot, machine, bmc.address, more);
    }

    /** The same, with an address that asks for virtual media. */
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

    /** A machine that the fault has hung stays so until it is reset. */
    public void clear(Fault fault) {
        change(fault, false);
    }

    /** Clears every fault that was set on this host. */
    public void mend() {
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
