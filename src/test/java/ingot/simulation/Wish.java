package ingot.simulation;

/** What a person has declared for one host. Machines go by their numbers. The oracle reads this, and the daemon its YAML. */
final class Wish {
    String name;
    int bmcOf;
    int macOf;
    boolean profile = true;
    boolean takeover;
    int reinstall;
    String state = "active";
    String power = "on";
    int rootDisk;
    boolean eraseAll;
    boolean broken;
    /** Absent outside the cluster. */
    String role;

    int label;
    boolean drain = true;
    String scheme = "ipmi";

    /** The value of its one BIOS attribute, if it declares that. */
    String turbo;

    Wish(String name, int machine) {
        this.name = name;
        this.bmcOf = machine;
        this.macOf = machine;
    }

    static Wish member(int machine, boolean controlPlane) {
        Wish wish = new Wish("host-" + machine, machine);
        wish.role = controlPlane ? "control-plane" : "worker";
        return wish;
    }

    boolean controlPlane() {
        return "control-plane".equals(role);
    }

    Wish copy() {
        Wish copy = new Wish(name, bmcOf);
        copy.macOf = macOf;
        copy.profile = profile;
        copy.takeover = takeover;
        copy.reinstall = reinstall;
        copy.state = state;
        copy.power = power;
        copy.rootDisk = rootDisk;
        copy.eraseAll = eraseAll;
        copy.broken = broken;
        copy.role = role;
        copy.label = label;
        copy.drain = drain;
        copy.scheme = scheme;
        copy.turbo = turbo;
        return copy;
    }

    boolean names(Server server) {
        return bmcOf == server.number && macOf == server.number;
    }

    boolean is(String wanted) {
        return state.equals(wanted);
    }

    String yaml(int slot, boolean byMedia) {
        return """
                apiVersion: ingot/v1
                kind: Host
                metadata: {name: %s}
                spec:
                  rack: r%d
                  bmc: {address: "%s://bmc%d.test", credentials: bmc}
                  bootMac: "%s"
                  address: 192.0.2.%d
                  rootDisk: {deviceName: %s}
                  power: %s
                  takeover: %s
                  reinstall: %d
                  state: %s
                  erase: %s
                  drain: %s
                %s%s%s""".formatted(
                        name,
                        slot % 2,
                        byMedia ? "redfish-virtualmedia" : scheme,
                        bmcOf,
                        Server.mac(macOf),
                        10 + slot,
                        Server.device(rootDisk),
                        power,
                        takeover,
                        reinstall,
                        state,
                        eraseAll ? "all" : "root",
                        drain,
                        (profile ? "  profile: os\n" : "") + (turbo == null ? "" : "  bios: {Turbo: " + turbo + "}\n"),
                        role == null
                                ? ""
                                : "  cluster: %s\n  role: %s\n  labels: {step: \"%d\"}\n"
                                        .formatted(ClusterWish.NAME, role, label),
                        broken ? "  [\n" : "");
    }

    @Override
    public String toString() {
        return "%s(bmc %d, mac %d, disk %d, reinstall %d, %s, %s%s%s%s%s)"
                .formatted(
                        name,
                        bmcOf,
                        macOf,
                        rootDisk,
                        reinstall,
                        state,
                        power,
                        role == null ? "" : ", " + role,
                        takeover ? ", takeover" : "",
                        profile ? "" : ", no profile",
                        broken ? ", broken" : "");
    }
}
