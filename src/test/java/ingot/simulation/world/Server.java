package ingot.simulation.world;

import ingot.bmc.Bmc;
import ingot.boot.BootHost;
import ingot.boot.BootHosts;
import ingot.boot.BootIso;
import ingot.fleet.BootMode;
import ingot.fleet.Mac;
import ingot.simulator.Fault;
import ingot.simulator.NodeAgent;
import ingot.status.host.DiskMark;
import ingot.status.host.FirmwareVersions;
import ingot.status.host.Hardware;
import ingot.status.host.Health;
import ingot.status.host.Stamp;
import ingot.status.report.BootEvent;
import ingot.status.report.Call;
import ingot.status.report.Disk;
import ingot.status.report.InstallerInventory;
import ingot.status.report.Inventory;
import ingot.status.report.NodeReport;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A machine: its power, its firmware and, above all, what is really on its disks. */
public final class Server {
    public enum Kind {
        BLANK,
        /** Somebody's system, which ingot did not write. */
        DATA,
        /** Somebody's data, from which the machine can't boot. */
        FILES,
        /** A file system that other machines use too. */
        SHARED,
        /** A write or an erasure that was cut short. */
        PARTIAL,
        /** An install that was made unbootable. Its data is still there. */
        DISABLED,
        /** A system with a stamp, of this fleet or of another. */
        INSTALL
    }

    /** The host for which this fleet wrote a disk, with that host's hints and address and the daemon's key at the time. */
    public record Origin(String host, String hints, String address, String key) {}

    /** {@code origin} is null unless this fleet wrote the disk. {@code signature} is the file system's type. */
    public record Content(Kind kind, Stamp stamp, String token, Origin origin, DiskMark mark, String signature) {
        public static final Content BLANK = of(Kind.BLANK, null);
        public static final Content DATA = of(Kind.DATA, "ext4");
        public static final Content FILES = of(Kind.FILES, "xfs");
        public static final Content SHARED = of(Kind.SHARED, "VMFS");
        public static final Content BY_HAND = of(Kind.DATA, "btrfs");

        static Content of(Kind kind, String signature) {
            return new Content(kind, null, null, null, null, signature);
        }

        /** An install that this fleet's daemons did not make. Without a fleet, the stamp is of format 1. */
        public static Content stamped(String host, String fleet) {
            Stamp stamp = new Stamp(host, 0, Image.FIRST.digest(), "feedfacefeedface", fleet);
            return new Content(Kind.INSTALL, stamp, null, null, null, "ext4");
        }

        public boolean precious() {
            return kind != Kind.BLANK && kind != Kind.PARTIAL;
        }

        public boolean boots() {
            return kind == Kind.DATA || kind == Kind.INSTALL;
        }
    }

    public final int number;
    public final Content[] disks = {Content.BLANK, Content.BLANK};
    public final Bays bays = new Bays(this);
    public int bootsFrom;
    /** The serial that it shares with the other nodes of its chassis; null for a machine that stands alone. */
    public String chassis;

    public Inventory.Hazard hazard;
    public boolean on;
    /** An installer is carrying out its order. */
    public boolean writing;
    /** Its system needs minutes to shut down, though less than {@code timeouts.shutdown}. */
    public boolean slowShutdown;

    public boolean slowWrite;

    public boolean ignoresShutdown;
    public int requests;
    public Health health = Health.OK;
    public final Setup bios = new Setup();
    public boolean networkFirst;
    /** Its Host asks for virtual media. */
    public boolean byMedia;

    /** What its virtual CD drive holds. */
    public URI media;

    public boolean noLink;
    public boolean deadBmc;
    public boolean untrustedBmc;
    /** Its BMC says neither on nor off. */
    public boolean vagueBmc;
    /** Its BMC gives a UUID, and neither a serial nor MACs. */
    public boolean terseBmc;
    /** What the running system was started from; absent in the firmware and the installer. */
    public Content running;

    public long runsSince;
    /** The cluster hears its system, and ingot does not. */
    public boolean mute;
    /** Of its last install, if that is a member's. */
    public NodeAgent member;
    /** Of its last install. */
    public Image image;
    /** Its system has started, and does its work. */
    public boolean up;
    /** The name and the address that kubeadm was last given on it. */
    public String node;

    public String address;

    public final List<Object> commands = new ArrayList<>();
    public int powerOns;
    public int installs;
    public int erasures;
    public int handInstalls;
    public int deadDisks;
    public String password = World.PASSWORD;
    public int refusedLogins;

    /** The drivers for its BMC that have not been closed. Each may hold a login. */
    public int openLinks;

    private final World world;
    private Bmc.BootDevice once;
    private int life;
    private boolean runsFromMedia;
    private final Set<Fault> faults = EnumSet.noneOf(Fault.class);
    private NodeAgent started;

    Server(World world, int number) {
        this.world = world;
        this.number = number;
    }

    public static String mac(int number) {
        return "52:54:00:00:00:%02x".formatted(0x10 + number);
    }

    public String uuid() {
        return "00112233-4455-6677-8899-aabbccddee%02d".formatted(number);
    }

    Inventory inventory() {
        Hardware hardware = terseBmc
                ? new Hardware(null, null, null, uuid(), null, null, List.of(), List.of())
                : new Hardware(
                        "Sim", "One", serial(), chassis == null ? null : uuid(), 1, 4, List.of(mac(number)), List.of());
        return new Inventory(hardware, false, FirmwareVersions.UNKNOWN, hazard);
    }

    /** The serial that the BMC shows. */
    public String serial() {
        return chassis != null ? chassis : "SYS-" + number;
    }

    Call.Report report(String boot) {
        List<String> serials = chassis == null ? List.of(serial()) : List.of("SYS-" + number, chassis);
        var machine = new InstallerInventory(
                null,
                null,
                null,
                null,
                null,
                List.of(mac(number)),
                world.oldInstaller ? List.of() : bays.unclaimedControllers(),
                world.abilities());
        List<Disk> seen = has(Fault.NO_DISK) ? List.of() : bays.report(world.oldInstaller);
        return new Call.Report(boot, BootMode.UEFI, serials, uuid(), seen, machine);
    }

    /** It changes whenever the machine is switched off or restarted. */
    public int life() {
        return life;
    }

    boolean has(Fault fault) {
        return faults.contains(fault) || (image != null && image.flaw() == fault);
    }

    /** Only the faults of a member have an effect. */
    public void set(Fault fault, boolean present) {
        if (present) faults.add(fault);
        else faults.remove(fault);
        if (started != null) started.faultsChanged();
    }

    /** Absent unless a member's system runs. */
    public NodeAgent agent() {
        return started;
    }

    public boolean runsKubeadm() {
        return started != null && started.outcome() == NodeReport.Outcome.RUNNING;
    }

    private void stopSystem() {
        up = writing = false;
        running = null;
        life++;
        runsFromMedia = false;
        if (started != null) started.setRunning(false);
        started = null;
    }

    public void loseRootDisk() {
        disks[0] = Content.BLANK;
        reboot();
    }

    /** The disk dies for good, and the other takes its kernel name. */
    @SuppressWarnings("ReferenceEquality")
    public // The running system is the very object that was booted.
    void breakDisk(int disk) {
        boolean inUse = writing || running == disks[disk] || (on && running == null);
        bays.state[disk] = Bays.State.GONE;
        deadDisks++;
        disks[disk] = Content.BLANK;
        world.stirred("disk " + disk + " of server " + number + " dies");
        if (inUse) reboot();
    }

    void bootOnce(Bmc.BootDevice device) {
        once = device;
    }

    void setMedia(URI url) {
        world.clock.check(!runsFromMedia, () -> "the media of " + this + " was changed under its installer");
        media = url;
    }

    public void powerOn() {
        if (on) return;
        on = true;
        powerOns++;
        bios.boot();
        reboot();
    }

    public void powerOff() {
        on = false;
        stopSystem();
        world.stirred("server " + number + " is off");
    }

    void shutDown() {
        if (running == null || ignoresShutdown) return;
        later(
                slowShutdown ? world.faults.between(100_000, 190_000) : world.faults.between(2_000, 20_000),
                this::powerOff);
    }

    public void reboot() {
        stopSystem();
        world.stirred("server " + number + " starts");
        if (world.faults.chance(bays.swapping)) bays.swapped = !bays.swapped;
        later(world.faults.between(5_000, 20_000), () -> {
            boolean network = once == Bmc.BootDevice.NETWORK || (once == null && networkFirst);
            boolean cd = media != null && (once == Bmc.BootDevice.CD || (once == null && networkFirst));
            once = null;
            if (cd) askForBoot(8, this::bootCd);
            else if (network && !noLink) askForBoot(8, this::bootNetwork);
            else bootDisk();
        });
    }

    /** Unless the machine has been switched off or restarted by then. */
    void later(long delay, Runnable task) {
        int then = life;
        world.clock.after(delay, () -> {
            if (life == then) task.run();
        });
    }

    private void askForBoot(int tries, Consumer<BootHosts> boot) {
        DaemonProcess daemon = world.bootServer();
        if (daemon == null || daemon.paused() || world.faults.chance(world.faults.loss)) {
            if (tries > 1) later(4_000, () -> askForBoot(tries - 1, boot));
            else bootDisk();
            return;
        }
        boot.accept(daemon.engine.bootHosts());
    }

    private void bootCd(BootHosts desk) {
        String[] path = media == null ? null : media.getPath().split("/", -1);
        BootIso iso = path == null ? null : desk.iso(path[1], path[2]);
        if (iso == null) {
            bootDisk();
            return;
        }
        desk.sawIso(path[1], BootEvent.ISO_READ);
        // The ISO's installer brings up only the port that it names.
        if (noLink || !iso.mac().text().equals(mac(number))) return;
        later(10_000, () -> {
            runsFromMedia = true;
            new Guest(
                            world,
                            this,
                            iso.armed().attempt(),
                            iso.armed().token(),
                            iso.network().address().split("/", 2)[0])
                    .install();
        });
    }

    private void bootNetwork(BootHosts desk) {
        Mac mac = new Mac(mac(number));
        desk.saw(mac, BootEvent.DHCP_AS_UEFI);
        BootHost host = desk.byMac(mac);
        if (host == null || host.armed() == null) {
            bootDisk();
        } else {
            desk.saw(mac, BootEvent.KERNEL_FETCHED);
            later(
                    10_000,
                    () -> new Guest(
                                    world,
                                    this,
                                    host.armed().attempt(),
                                    host.armed().token(),
                                    host.address())
                            .install());
        }
    }

    /** The firmware starts the system that was installed last, as its EFI entry says, or else any other. */
    public void bootDisk() {
        running = IntStream.of(bootsFrom, 1 - bootsFrom)
                .filter(disk -> bays.state[disk] != Bays.State.GONE && disks[disk].boots())
                .mapToObj(disk -> disks[disk])
                .findFirst()
                .orElse(null);
        runsSince = world.clock.millis();
        if (running == null || running.token == null || has(Fault.INSTALL_NEVER_BOOTS)) return;
        Guest system = new Guest(world, this, running.stamp.attempt(), running.token, running.origin.address);
        later(15_000, () -> {
            up = true;
            started = member;
            if (started != null) started.setRunning(true);
            world.clusterOracle.oneInitIsAlive();
            system.callHome();
        });
    }

    @Override
    public String toString() {
        return "server " + number + (on ? " (on) " : " (off) ")
                + Arrays.stream(disks)
                        .map(disk -> disk.kind
                                + (disk.stamp == null ? "" : " " + disk.stamp.host() + "/" + disk.stamp.reinstall()))
                        .toList()
                + (bays.seen().equals(List.of(0, 1)) ? "" : " seen as " + bays.seen());
    }
}
