package ingot.simulation.world;

import static java.util.Objects.requireNonNullElse;

import ingot.fleet.RootDisk;
import java.util.List;

/**
 * What the person has declared for one host, with machines given by their numbers. The oracles read this object, and
 * the daemon reads the YAML that is made from it.
 */
public final class Wish {
    /** How the root disk is named: by its kernel name, by its serial, or not at all. */
    public enum Hint {
        NAME,
        SERIAL,
        NONE
    }

    public String name;
    public int bmcOf;
    public int macOf;
    /** Whether the Host has no {@code bootMac}. It then means whichever machine its BMC's address leads to. */
    public boolean withoutMac;

    public boolean profile = true;
    public boolean takeover;
    public int reinstall;
    /** The Host's own {@code reboot}, or 0 if it takes the Fleet's. */
    public int reboot;

    public String state = "active";
    public String power = "on";
    public Hint hint = Hint.NAME;
    public int rootDisk;
    /** Whether the install is to be on both disks. The hints then name both. */
    public boolean mirror;
    /** The number of the machine whose disk a serial hint names. */
    public int diskOf;
    /** The number of the machine whose serial is declared as {@code systemSerial}, or null if none is declared. */
    public Integer serialOf;

    public boolean eraseAll;
    public boolean broken;
    /** The host's role in the cluster, or null for a host outside the cluster. */
    public String role;

    /** The entries of the Host's {@code vars}, in YAML. */
    public String vars = "";

    public int label;
    public boolean drain = true;
    public String scheme = "ipmi";

    /** The declared value of the BIOS attribute {@code Turbo}, or null if the host declares no BIOS settings. */
    public String turbo;

    public Wish(String name, int machine) {
        this.name = name;
        this.bmcOf = machine;
        this.macOf = machine;
        this.diskOf = machine;
    }

    public static Wish member(int machine, boolean controlPlane) {
        Wish wish = new Wish("host-" + machine, machine);
        wish.role = controlPlane ? "control-plane" : "worker";
        return wish;
    }

    public boolean controlPlane() {
        return "control-plane".equals(role);
    }

    public Wish copy() {
        Wish copy = new Wish(name, bmcOf);
        copy.macOf = macOf;
        copy.withoutMac = withoutMac;
        copy.profile = profile;
        copy.takeover = takeover;
        copy.reinstall = reinstall;
        copy.reboot = reboot;
        copy.state = state;
        copy.power = power;
        copy.hint = hint;
        copy.diskOf = diskOf;
        copy.serialOf = serialOf;
        copy.rootDisk = rootDisk;
        copy.mirror = mirror;
        copy.vars = vars;
        copy.eraseAll = eraseAll;
        copy.broken = broken;
        copy.role = role;
        copy.label = label;
        copy.drain = drain;
        copy.scheme = scheme;
        copy.turbo = turbo;
        return copy;
    }

    public boolean names(Server server) {
        return bmcOf == server.number && macOf == server.number;
    }

    public boolean is(String wanted) {
        return state.equals(wanted);
    }

    /** Whether the host is to run from its disk. */
    public boolean serves() {
        return (is("active") || is("adopted")) && !power.equals("off");
    }

    public int reboot(Terms terms) {
        return reboot > 0 ? reboot : terms.reboot;
    }

    public int rootDisks() {
        return mirror ? 2 : 1;
    }

    /** Returns the value of the root-disk hint, which is a list for a mirror. It is empty if there is no hint. */
    public String hints() {
        return mirror ? "[" + hint(0) + ", " + hint(1) + "]" : hint(rootDisk);
    }

    private String hint(int disk) {
        return switch (hint) {
            case NAME -> Bays.device(disk);
            case SERIAL -> Bays.serial(diskOf, disk);
            case NONE -> "";
        };
    }

    static String hints(RootDisk hints) {
        List<String> each = hints.alternatives()
                .map(one -> requireNonNullElse(one.serial(), requireNonNullElse(one.deviceName(), "")))
                .toList();
        return hints.mirror() ? "[" + each.get(0) + ", " + each.get(each.size() - 1) + "]" : each.get(0);
    }

    String yaml(int slot, List<Server> servers) {
        String named = hint == Hint.NONE ? "" : (hint == Hint.NAME ? ", deviceName: " : ", serial: ") + hints();
        String disk = "  rootDisk: {mirror: %s%s}\n  vars: {%s}\n".formatted(mirror, named, vars);
        String serial = serialOf == null
                ? ""
                : "  systemSerial: " + servers.get(serialOf).serial() + "\n";
        return """
                apiVersion: ingot/v1
                kind: Host
                metadata: {name: %s}
                spec:
                  rack: r%d
                  bmc: {address: "%s://bmc%d.test", credentials: bmc}
                  bootMac: %s
                  address: 192.0.2.%d
                  power: %s
                  takeover: %s
                  reinstall: %d
                  state: %s
                  erase: %s
                  drain: %s
                %s%s%s""".formatted(
                        name,
                        slot % 2,
                        servers.get(bmcOf).byMedia ? "redfish-virtualmedia" : scheme,
                        bmcOf,
                        withoutMac ? null : '"' + Server.mac(macOf) + '"',
                        10 + slot,
                        power,
                        takeover,
                        reinstall,
                        state,
                        eraseAll ? "all" : "root",
                        drain,
                        disk
                                + serial
                                + (reboot == 0 ? "" : "  reboot: " + reboot + "\n")
                                + (profile ? "  profile: os\n" : "")
                                + (turbo == null ? "" : "  bios: {Turbo: " + turbo + "}\n"),
                        role == null
                                ? ""
                                : "  cluster: %s\n  role: %s\n  labels: {step: \"%d\"}\n"
                                        .formatted(ClusterWish.NAME, role, label),
                        broken ? "  [\n" : "");
    }

    @Override
    public String toString() {
        return "%s(bmc %d, mac %s, disk [%s], reinstall %d, %s, %s%s%s%s%s%s%s)"
                .formatted(
                        name,
                        bmcOf,
                        withoutMac ? "none" : macOf,
                        hints(),
                        reinstall,
                        state,
                        power,
                        (serialOf == null ? "" : ", serial of " + serialOf) + (reboot == 0 ? "" : ", reboot " + reboot),
                        eraseAll ? ", erase all" : "",
                        role == null ? "" : ", " + role,
                        takeover ? ", takeover" : "",
                        profile ? "" : ", no profile",
                        broken ? ", broken" : "");
    }
}
