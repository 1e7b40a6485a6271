package ingot.simulation;

import ingot.bmc.Bmc;
import ingot.boot.BootHost;
import ingot.boot.BootHosts;
import ingot.boot.BootIso;
import ingot.fleet.Mac;
import ingot.sim.Fault;
import ingot.sim.NodeAgent;
import ingot.status.Disk;
import ingot.status.Hardware;
import ingot.status.Health;
import ingot.status.Inventory;
import ingot.status.NodeReport;
import ingot.status.Sighting;
import ingot.status.Stamp;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A machine: its power, its firmware and, above all, what is really on its disks. */
final class Server {
    enum Kind {
        BLANK,
        /** Somebody's data, which ingot did not write. */
        DATA,
        /** A write that was cut short. */
        PARTIAL,
        INSTALL
    }

    record Content(Kind kind, Stamp stamp, String token) {
        static final Content BLANK = new Content(Kind.BLANK, null, null);
        static final Content DATA = new Content(Kind.DATA, null, null);
        static final Content PARTIAL = new Content(Kind.PARTIAL, null, null);

        boolean precious() {
            return kind == Kind.DATA || kind == Kind.INSTALL;
        }
    }

    final int number;
    final Content[] disks = {Content.BLANK, Content.BLANK};
    boolean on;
    boolean ignoresShutdown;
    int requests;
    Health health = Health.OK;
    final Setup bios = new Setup();
    boolean networkFirst;
    /** Its Host asks for virtual media. */
    boolean byMedia;

    /** What its virtual CD drive holds. */
    URI media;

    boolean noLink;
    boolean deadBmc;
    boolean untrustedBmc;
    /** Its BMC says neither on nor off. */
    boolean vagueBmc;
    /** Its BMC gives a UUID, and neither a serial nor MACs. */
    boolean terseBmc;
    /** The first disk has died, and the second has taken its name. */
    boolean firstDiskGone;
    /** What the running system was started from; absent in the firmware and the installer. */
    Content running;
    /** The cluster hears its system, and ingot does not. */
    boolean mute;
    /** Of its last install, if that is a member's. */
    NodeAgent member;
    /** Of its last install. */
    Image image;
    /** Its system has started, and does its work. */
    boolean up;
    /** The name and the address that kubeadm was last given on it. */
    String node;

    String address;

    final List<Object> commands = new ArrayList<>();
    int powerOns;
    int installs;
    int erasures;
    String password = World.PASSWORD;
    int refusedLogins;

    /** The drivers for its BMC that have not been closed. Each may hold a login. */
    int openLinks;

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

    static String mac(int number) {
        return "52:54:00:00:00:%02x".formatted(0x10 + number);
    }

    static String device(int disk) {
        return "/dev/sd" + (char) ('a' + disk);
    }

    String uuid() {
        return "00112233-4455-6677-8899-aabbccddee%02d".formatted(number);
    }

    Inventory inventory() {
        if (terseBmc)
            return new Inventory(new Hardware(null, null, null, uuid(), null, null, List.of(), List.of()), false);
        return new Inventory(new Hardware("Sim", "One", serial(), null, 1, 4, List.of(mac(number)), List.of()), false);
    }

    String serial() {
        return "SN-" + number;
    }

    List<Disk> report() {
        if (has(Fault.NO_DISK)) return List.of();
        return IntStream.range(firstDiskGone ? 1 : 0, disks.length)
                .mapToObj(i -> new Disk(
                        device(firstDiskGone ? 0 : i),
                        1L << 36,
                        "Disk",
                        serial() + "-" + i,
                        null,
                        null,
                        false,
                        disks[i].kind != Kind.BLANK,
                        disks[i].stamp))
                .toList();
    }

    /** It changes whenever the machine is switched off or restarted. */
    int life() {
        return life;
    }

    boolean has(Fault fault) {
        return faults.contains(fault) || (image != null && image.flaw() == fault);
    }

    /** Only the faults of a member have an effect. */
    void set(Fault fault, boolean present) {
        if (present) faults.add(fault);
        else faults.remove(fault);
        if (started != null) started.faultsChanged();
    }

    /** Absent unless a member's system runs. */
    NodeAgent agent() {
        return started;
    }

    boolean runsKubeadm() {
        return started != null && started.outcome() == NodeReport.Outcome.RUNNING;
    }

    private void stopSystem() {
        up = false;
        running = null;
        life++;
        runsFromMedia = false;
        if (started != null) started.setRunning(false);
        started = null;
    }

    void loseRootDisk() {
        disks[0] = Content.BLANK;
        reboot();
    }

    void bootOnce(Bmc.BootDevice device) {
        once = device;
    }

    void setMedia(URI url) {
        world.clock.check(!runsFromMedia, () -> "the media of " + this + " was changed under its installer");
        media = url;
    }

    void powerOn() {
        if (on) return;
        on = true;
        powerOns++;
        bios.boot();
        reboot();
    }

    void powerOff() {
        on = false;
        stopSystem();
        world.stirred("server " + number + " is off");
    }

    void shutDown() {
        if (running != null && !ignoresShutdown) later(world.faults.between(2_000, 20_000), this::powerOff);
    }

    void reboot() {
        stopSystem();
        world.stirred("server " + number + " starts");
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
        desk.sawIso(path[1], Sighting.ISO_READ);
        // The ISO's installer brings up only the port that it names.
        if (noLink || !iso.mac().text().equals(mac(number))) return;
        later(10_000, () -> {
            runsFromMedia = true;
            new Guest(world, this, iso.armed().attempt(), iso.armed().token()).install();
        });
    }

    private void bootNetwork(BootHosts desk) {
        Mac mac = new Mac(mac(number));
        desk.saw(mac, Sighting.DHCP_AS_UEFI);
        BootHost host = desk.byMac(mac);
        if (host == null || host.armed() == null) {
            bootDisk();
        } else {
            desk.saw(mac, Sighting.KERNEL_FETCHED);
            later(
                    10_000,
                    () -> new Guest(
                                    world,
                                    this,
                                    host.armed().attempt(),
                                    host.armed().token())
                            .install());
        }
    }

    /** The firmware starts the newest install, as its EFI entry says. */
    void bootDisk() {
        running = Arrays.stream(disks)
                .filter(Content::precious)
                .max(Comparator.comparingInt(content -> content.stamp == null ? -1 : content.stamp.reinstall()))
                .orElse(null);
        if (running == null || running.token == null || has(Fault.INSTALL_NEVER_BOOTS)) return;
        Guest system = new Guest(world, this, running.stamp.attempt(), running.token);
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
                        .toList();
    }
}
