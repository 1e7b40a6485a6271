package ingot.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.fleet.Mac;
import ingot.simulator.flash.FlashChips;
import ingot.status.host.Hardware;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A simulated server. The machine knows the daemon only by its ports, and boots from it as a real server would. */
public final class Machine implements Chassis {
    /**
     * How often a machine was switched and booted.
     *
     * @param boots includes reboots
     * @param forcedPowerOffs every power-off except those that the machine did itself
     */
    public record Counts(int powerOns, int boots, int forcedPowerOffs) {}

    static final String DISK_MODEL = "Simulated SSD";

    private final Lan lan;
    private final List<SimulatedDisk> disks;
    private final Random random;
    private final BiosChip bios = new BiosChip();
    private final FlashChips chips;
    private final Set<Fault> faults = ConcurrentHashMap.newKeySet();
    private final List<Consumer<byte[]>> consoles = new CopyOnWriteArrayList<>();

    private volatile Hardware hardware;
    private volatile List<String> unclaimedControllers = List.of();
    private volatile double lossRate;
    private volatile Duration bmcDelay = Duration.ZERO;
    private volatile @Nullable String media;
    private @Nullable BootOverride override;
    /** The current boot, or null while the power is off. */
    private @Nullable MachineBoot boot;

    private @Nullable SimulatedDisk bootEntry;
    private @Nullable String running;
    private @Nullable NodeAgent agent;
    private int powerOns;
    private int boots;
    private int forcedPowerOffs;

    /**
     * Creates a machine whose serials, UUID and MACs are derived from {@code number}, and so are unique in its rack.
     */
    Machine(Lan lan, int number, int diskCount, long seed) {
        this.lan = lan;
        chips = new FlashChips(lan.pace);
        random = new Random(new SplittableRandom(seed + number).nextLong());
        disks = IntStream.range(0, diskCount)
                .mapToObj(i -> new SimulatedDisk(
                        "/dev/sd" + (char) ('a' + i),
                        "DISK%05d%c".formatted(number, 'A' + i),
                        (i + 1) * 480_000_000_000L))
                .toList();
        hardware = new Hardware(
                "ingot",
                "Simulated server",
                "SIM%05d".formatted(number),
                "51e00000-0000-4000-8000-%012x".formatted(number),
                2,
                64,
                IntStream.of(0, 1)
                        .mapToObj(port -> "52:54:00:%02x:%02x:%02x".formatted(port, number >> 8, number & 0xff))
                        .toList(),
                disks.stream()
                        .map(disk -> new Hardware.Drive(
                                disk.name().replace("/dev/", ""), DISK_MODEL, disk.serial(), disk.sizeBytes()))
                        .toList());
    }

    @Override
    public Hardware hardware() {
        return hardware;
    }

    /** Changes the manufacturer, model and serial that the BMC and the firmware report. */
    public synchronized void relabel(String manufacturer, String model, String serial) {
        Hardware was = hardware;
        hardware = new Hardware(
                manufacturer, model, serial, was.uuid(), was.cpus(), was.memoryGiB(), was.macs(), was.disks());
    }

    @Override
    public BiosChip bios() {
        return bios;
    }

    @Override
    public FlashChips firmware() {
        return chips;
    }

    public Mac bootMac() {
        return new Mac(hardware.macs().get(0));
    }

    public List<SimulatedDisk> disks() {
        return disks;
    }

    /** Sets the storage controllers for which the installer has no driver. */
    public void setUnclaimedControllers(List<String> controllers) {
        unclaimedControllers = List.copyOf(controllers);
    }

    List<String> unclaimedControllers() {
        return unclaimedControllers;
    }

    /** Returns the host name of the installed system, or empty while that system is not up. */
    public synchronized Optional<String> running() {
        return Optional.ofNullable(running);
    }

    public synchronized Counts counts() {
        return new Counts(powerOns, boots, forcedPowerOffs);
    }

    synchronized void set(Fault fault) {
        faults.add(fault);
        if (agent != null) agent.faultsChanged();
    }

    synchronized void clear(Fault fault) {
        faults.remove(fault);
        if (agent != null) agent.faultsChanged();
    }

    @Override
    public boolean has(Fault fault) {
        return faults.contains(fault);
    }

    /** Sets the share, from 0 to 1, of requests and of replies that are lost, including the BMC's. */
    public void setLossRate(double share) {
        if (!(share >= 0 && share <= 1))
            throw new IllegalArgumentException("A loss rate is from 0 to 1, not " + share + ".");
        lossRate = share;
    }

    public void setBmcDelay(Duration delay) {
        bmcDelay = delay;
    }

    @Override
    public Duration bmcDelay() {
        return bmcDelay;
    }

    @Override
    public boolean loses() {
        return lossRate > 0 && random.nextDouble() < lossRate;
    }

    @Override
    public synchronized boolean isOn() {
        return boot != null;
    }

    @Override
    public synchronized void setPower(boolean on) {
        if (on == isOn()) return;
        if (on) {
            powerOns++;
            reset();
        } else {
            forcedPowerOffs++;
            shutDown();
        }
    }

    @Override
    public synchronized @Nullable BootOverride bootOverride() {
        return override;
    }

    @Override
    public synchronized void setBootOverride(@Nullable BootOverride override) {
        this.override = override;
    }

    @Override
    public void setMedia(@Nullable String url) {
        media = url;
    }

    /** Returns the URL in the virtual CD drive, or empty if the drive is empty. */
    public Optional<String> media() {
        return Optional.ofNullable(media);
    }

    @Override
    public Runnable attachConsole(Consumer<byte[]> output) {
        consoles.add(output);
        return () -> consoles.remove(output);
    }

    /** Echoes the input on the console, but only while an installed system is running. */
    @Override
    public void type(byte[] input) {
        if (running().isPresent()) print(new String(input, UTF_8).replace("\r", "\r\n"));
    }

    void print(String text) {
        consoles.forEach(console -> console.accept(text.getBytes(UTF_8)));
    }

    synchronized void reset() {
        boots++;
        bios.boot(has(Fault.BIOS_LOCKED));
        stopSystem();
        boot = new MachineBoot(this, lan);
        var firmware = new Firmware(boot, override);
        override = null;
        chips.boot(() -> lan.run(firmware::start));
    }

    synchronized void shutDown() {
        boot = null;
        stopSystem();
    }

    private void stopSystem() {
        running = null;
        if (agent != null) agent.setRunning(false);
        agent = null;
    }

    synchronized void setAgent(NodeAgent started) {
        agent = started;
        started.setRunning(true);
    }

    /**
     * Makes the change unless the given boot has ended, and returns whether it did. A power-off can't come between the
     * check and the change.
     */
    synchronized boolean during(MachineBoot asking, Runnable change) {
        if (!asking.equals(boot)) return false;
        change.run();
        return true;
    }

    synchronized void setBootEntry(SimulatedDisk disk) {
        bootEntry = disk;
    }

    synchronized Optional<InstalledSystem> bootableSystem() {
        return Stream.concat(Stream.ofNullable(bootEntry), disks.stream())
                .flatMap(disk -> Stream.ofNullable(disk.system()))
                .findFirst();
    }

    synchronized void setRunning(String hostName) {
        running = hostName;
    }
}
