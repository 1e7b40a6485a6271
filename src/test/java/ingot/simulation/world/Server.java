package ingot.simulation.world;

import ingot.bmc.Bmc;
import ingot.boot.BootHost;
import ingot.boot.BootHosts;
import ingot.boot.BootIso;
import ingot.boot.Platform;
import ingot.boot.UnknownPort;
import ingot.fleet.BootMode;
import ingot.fleet.Digests;
import ingot.fleet.Mac;
import ingot.simulator.Fault;
import ingot.simulator.KubeadmProgram;
import ingot.simulator.NodeAgent;
import ingot.status.host.DiskMark;
import ingot.status.host.FirmwareVersions;
import ingot.status.host.Hardware;
import ingot.status.host.Health;
import ingot.status.host.Stamp;
import ingot.status.report.BootEvent;
import ingot.status.report.Call;
import ingot.status.report.Devices;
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
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A simulated machine: its power, its firmware and, above all, what is really on its disks. */
public final class Server {
    static final String RAID_MEMBER = "linux_raid_member";

    public enum Kind {
        BLANK,
        /** Somebody's system, which ingot did not write. */
        DATA,
        /** Somebody's data, from which the machine can't boot. */
        FILES,
        /** A file system that other machines use too. */
        SHARED,
        /** The remains of a write or an erasure that was cut short. */
        PARTIAL,
        /** An install that was made unbootable. The install's data is still there. */
        DISABLED,
        /** A system with a stamp of this fleet or of another fleet. */
        INSTALL
    }

    /**
     * The host for which this fleet wrote a disk, with the host's hints and address, and the daemon's key, at that
     * time.
     */
    public record Origin(String host, String hints, String address, String key) {}

    /**
     * What is on one disk. {@code origin} is null unless this fleet wrote the disk, and {@code signature} is the type
     * of the file system.
     */
    public record Content(Kind kind, Stamp stamp, String token, Origin origin, DiskMark mark, String signature) {
        public static final Content BLANK = of(Kind.BLANK, null);
        public static final Content DATA = of(Kind.DATA, "ext4");
        public static final Content FILES = of(Kind.FILES, "xfs");
        public static final Content SHARED = of(Kind.SHARED, "VMFS");
        public static final Content BY_HAND = of(Kind.DATA, "btrfs");
        /** The rescue system, which is on no disk. */
        public static final Content IN_MEMORY = of(Kind.DATA, "tmpfs");

        static Content of(Kind kind, String signature) {
            return new Content(kind, null, null, null, null, signature);
        }

        /**
         * Returns an install that this fleet's daemons did not make. If {@code fleet} is null, the stamp is of format
         * 1.
         */
        public static Content stamped(String host, String fleet) {
            Stamp stamp = new Stamp(host, 0, Image.FIRST.digest(), "feedfacefeedface", fleet, null);
            return new Content(Kind.INSTALL, stamp, null, null, null, "ext4");
        }

        public boolean inArray() {
            return RAID_MEMBER.equals(signature);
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
    /** The serial that the machine shares with the other nodes of its chassis, or null if the machine stands alone. */
    public String chassis;

    public Inventory.Hazard hazard;
    public boolean on;
    /** Whether an installer is writing or erasing a disk. */
    public boolean writing;
    /** Whether the system needs minutes to shut down, though less than {@code timeouts.shutdown}. */
    public boolean slowShutdown;

    public boolean slowWrite;

    public boolean ignoresShutdown;
    public int requests;
    public Health health = Health.OK;
    public final Setup bios = new Setup();
    public boolean networkFirst;
    /** Whether the BMC keeps a boot override in force until it is ended or replaced, and shows it so. */
    public boolean keepsOverride;
    /** Whether the firmware tries only the device of an override that is in force, and hangs if that offers nothing. */
    public boolean triesOneDevice;

    /** Whether the firmware starts only signed loaders. A terse BMC does not show this. */
    public boolean secureBoot;
    /** Whether GRUB can't use the machine's network card. */
    public boolean failsWithGrub;

    /** Whether a BMC that keeps an override in force still shows it as it was written. */
    public boolean hidesKeptOverride;
    /** Whether the kernel that GRUB has fetched fails to start. */
    public boolean hangsAfterGrub;

    /** Whether a system on a mirror starts from one disk, without the array. */
    public boolean ignoresArray;

    public int sectorSize = 512;
    public String maker = "Sim";
    public String model = Release.MODEL;
    public final Chips chips;
    /** Whether a burn-in finds a fault. */
    public boolean badMemory;

    public boolean burning;

    /** Whether the machine's Host asks for virtual media. */
    public boolean byMedia;

    /** The URL of the ISO in the virtual CD drive, or null if the drive is empty. */
    public URI media;

    public boolean noLink;
    public boolean deadBmc;
    /** Whether the BMC's answers are lost from the moment that it has obeyed a shutdown. */
    public boolean silentAfterShutdown;

    public boolean untrustedBmc;
    /** Whether the BMC reports the power as neither on nor off. */
    public boolean vagueBmc;
    /** Whether the BMC reports only a UUID, and neither a serial nor MACs. */
    public boolean terseBmc;
    /** Whether a terse BMC reports no UUID either. */
    public boolean hidesUuid;
    /** The number of the server whose UUID this one's firmware has too; null if it has its own. */
    public Integer uuidOf;
    /**
     * The disk content that the running system was started from, or null while no system runs, as in the firmware and
     * the installer.
     */
    public Content running;

    public long runsSince;
    /** Whether the system can reach its cluster but not ingot. */
    public boolean mute;
    /** The node agent of the last install, or null if that install is not for a cluster. */
    public NodeAgent member;
    /** The kubelet that the last install starts by itself, or null if it waits for an order. */
    KubeadmProgram.Run ownJoin;
    /** The image of the last install. */
    public Image image;
    /** Whether the system has started and is doing its work. */
    public boolean up;
    /** The Node name that kubeadm was last given on this machine. {@link #address} is the address that came with it. */
    public String node;

    public String address;

    public final List<Object> commands = new ArrayList<>();
    public int powerOns;
    /** How often the firmware gave up because none of its requests reached a daemon. */
    public int unansweredBoots;

    public int installs;
    public int erasures;
    public int handInstalls;
    public int deadDisks;
    public String password = World.PASSWORD;
    public int refusedLogins;
    /** Whether the BMC allows nothing but a change of the password. */
    public boolean demandsNewPassword;

    public boolean refusesNewPasswords;
    public boolean busyAtPasswordChange;
    public Runnable onPasswordChange = () -> {};
    public int inspections;

    /** The number of drivers for this BMC that have not been closed. Each may have a session open. */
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
        this.chips = new Chips(world, this);
    }

    public static String mac(int number) {
        return "52:54:00:00:00:%02x".formatted(0x10 + number);
    }

    public String uuid() {
        return "00112233-4455-6677-8899-aabbccddee%02d".formatted(uuidOf == null ? number : uuidOf);
    }

    public String certificate() {
        return "sha256:" + Digests.sha256(number + " " + untrustedBmc);
    }

    Inventory inventory() {
        Hardware hardware = terseBmc
                ? new Hardware(null, null, null, hidesUuid ? null : uuid(), null, null, List.of(), List.of())
                : new Hardware(
                        maker, model, serial(), chassis == null ? null : uuid(), 1, 4, List.of(mac(number)), List.of());
        return new Inventory(
                hardware,
                secureBoot && !terseBmc,
                terseBmc ? FirmwareVersions.UNKNOWN : chips.versions(),
                hazard,
                null);
    }

    boolean leadsAwayFromDisk() {
        return once != null && once != Bmc.BootDevice.DISK;
    }

    /** Returns the serial that the BMC shows. */
    public String serial() {
        return chassis != null ? chassis : "SYS-" + number;
    }

    Call.Report report(String boot) {
        List<String> serials = chassis == null ? List.of(serial()) : List.of("SYS-" + number, chassis);
        List<Disk> seen = has(Fault.NO_DISK) ? List.of() : bays.report(world.oldInstaller);
        var machine = new InstallerInventory(
                null,
                null,
                null,
                null,
                null,
                List.of(mac(number)),
                world.oldInstaller ? List.of() : bays.unclaimedControllers(),
                world.abilities(),
                world.oldInstaller ? Devices.UNKNOWN : devices(seen),
                world.oldInstaller ? null : mac(number),
                null);
        return new Call.Report(boot, BootMode.UEFI, serials, uuid(), seen, machine);
    }

    private Devices devices(List<Disk> seen) {
        var attachment = new Devices.Attachment("smartpqi", sectorSize);
        return new Devices(
                secureBoot,
                "bnx2x",
                seen.stream().collect(Collectors.toMap(Disk::name, disk -> attachment)),
                List.of("bnx2x"),
                true);
    }

    /** Returns a number that changes whenever the machine is switched off or restarted. */
    public int life() {
        return life;
    }

    boolean has(Fault fault) {
        return faults.contains(fault) || (image != null && image.flaw() == fault);
    }

    /** Sets or clears a fault. Only the faults that this model or the node agent asks about have an effect. */
    public void set(Fault fault, boolean present) {
        if (present) faults.add(fault);
        else faults.remove(fault);
        if (started != null) started.faultsChanged();
    }

    /** Returns the agent of the running system, or null unless a cluster member's system runs. */
    public NodeAgent agent() {
        return started;
    }

    public boolean inRescue() {
        return Content.IN_MEMORY.equals(running);
    }

    /** Starts the rescue system, which needs its ISO no longer. */
    void runRescueSystem() {
        running = Content.IN_MEMORY;
        runsSince = world.clock.millis();
        runsFromMedia = false;
    }

    public boolean runsKubeadm() {
        return started != null && started.outcome() == NodeReport.Outcome.RUNNING;
    }

    private void stopSystem() {
        up = writing = burning = false;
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

    /** Makes the disk die for good. The other disk takes its kernel name. */
    @SuppressWarnings("ReferenceEquality") // The running system is the very object that was booted.
    public void breakDisk(int disk) {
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
            if (!chips.start()) return;
            boolean network = once == Bmc.BootDevice.NETWORK || (once == null && networkFirst);
            boolean cd = media != null && (once == Bmc.BootDevice.CD || (once == null && networkFirst));
            if (!keepsOverride) once = null;
            if (cd) askForBoot(8, this::bootCd);
            else if (network && !noLink) askForBoot(8, this::bootNetwork);
            else bootDisk();
        });
    }

    /** Runs the task after the delay, unless the machine has been switched off or restarted by then. */
    void later(long delay, Runnable task) {
        int then = life;
        world.clock.after(delay, () -> {
            if (life == then) task.run();
        });
    }

    private void askForBoot(int tries, Consumer<BootHosts> boot) {
        DaemonProcess daemon = world.bootServer();
        if (daemon == null || daemon.paused() || world.faults.chance(world.faults.loss)) {
            if (tries > 1) {
                later(4_000, () -> askForBoot(tries - 1, boot));
            } else {
                unansweredBoots++;
                bootDisk();
            }
            return;
        }
        boot.accept(daemon.engine.bootHosts());
    }

    private void bootCd(BootHosts hosts) {
        String[] path = media == null ? null : media.getPath().split("/", -1);
        BootIso iso = path == null ? null : hosts.iso(path[1], path[2]);
        if (iso == null) {
            bootDisk();
            return;
        }
        hosts.sawIso(path[1], BootEvent.ISO_READ);
        // The installer on the ISO brings up only the network port that the ISO names.
        if (noLink || !Set.of(Mac.UNKNOWN, new Mac(mac(number))).contains(iso.mac())) return;
        later(10_000, () -> {
            runsFromMedia = true;
            new Guest(
                            world,
                            this,
                            iso.installer().attempt(),
                            iso.installer().token(),
                            iso.network().address().split("/", 2)[0])
                    .install();
        });
    }

    private void bootNetwork(BootHosts hosts) {
        Mac mac = new Mac(mac(number));
        if (hosts.byMac(mac) == null) hosts.introduce(new UnknownPort(mac, uuid(), Platform.X86_64_UEFI, "192.0.2.9"));
        hosts.saw(mac, BootEvent.DHCP_AS_UEFI);
        BootHost host = hosts.byMac(mac);
        if (host != null && host.unknown()) world.discoveryOracle.offered(host, this);
        if (host == null || host.installer() == null) {
            if (!triesOneDevice || once == null) bootDisk();
        } else if (host.installer().signed() ? failsWithGrub : secureBoot) {
            hosts.saw(mac, BootEvent.LOADER_FETCHED);
            bootDisk();
        } else if (host.installer().signed() && hangsAfterGrub) {
            hosts.saw(mac, BootEvent.KERNEL_FETCHED);
        } else {
            hosts.saw(mac, BootEvent.KERNEL_FETCHED);
            var guest = new Guest(
                    world, this, host.installer().attempt(), host.installer().token(), host.address());
            later(10_000, host.unknown() ? guest::inspect : guest::install);
        }
    }

    /**
     * Boots from a disk. The firmware starts the system that was installed last, as its EFI entry says, or else any
     * other system.
     */
    public void bootDisk() {
        running = IntStream.of(bootsFrom, 1 - bootsFrom)
                .filter(disk -> bays.state[disk] != Bays.State.GONE && disks[disk].boots())
                .mapToObj(disk -> disks[disk])
                .findFirst()
                .orElse(null);
        runsSince = world.clock.millis();
        if (running == null || running.token == null || has(Fault.INSTALL_NEVER_BOOTS)) return;
        Guest system = new Guest(world, this, running.stamp.attempt(), running.token, running.origin.address);
        Call.Mirror array = arrayOf(running);
        later(15_000, () -> {
            up = true;
            started = member;
            if (started != null) started.setRunning(true);
            if (started != null && ownJoin != null && started.begin(ownJoin)) {
                node = ownJoin.node();
                address = ownJoin.address();
            }
            world.rollOracle.look();
            world.clusterOracle.oneInitIsAlive();
            system.callHome(array);
        });
    }

    private Call.Mirror arrayOf(Content system) {
        if (!system.inArray()) return null;
        if (ignoresArray) return Call.Mirror.NONE;
        return disks[0].equals(disks[1]) ? Call.Mirror.WHOLE : Call.Mirror.DEGRADED;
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
