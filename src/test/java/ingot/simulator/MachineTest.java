package ingot.simulator;

import static ingot.boot.harness.Waits.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;

import ingot.bmc.Bmc;
import ingot.boot.BootHost;
import ingot.boot.BootSettings;
import ingot.boot.DhcpMode;
import ingot.boot.MarkFile;
import ingot.boot.Order;
import ingot.boot.StampFile;
import ingot.boot.harness.FakeHosts;
import ingot.boot.harness.ServedFixture;
import ingot.boot.harness.Waits;
import ingot.fleet.Architecture;
import ingot.fleet.BootFallback;
import ingot.fleet.BootMode;
import ingot.fleet.Mac;
import ingot.status.host.DiskMark;
import ingot.status.host.Erasure;
import ingot.status.host.Stamp;
import ingot.status.report.Call;
import ingot.status.report.Disk;
import ingot.status.report.InstallerAbility;
import java.security.KeyPair;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests simulated machines against the real boot service. */
@Tag("long")
class MachineTest extends ServedFixture {
    private static final Pace PACE = new Pace(Duration.ofMillis(1), Duration.ofMillis(5), Duration.ofMillis(40));

    private final List<Machine> machines = new CopyOnWriteArrayList<>();
    private final List<String> console = new CopyOnWriteArrayList<>();
    private final Set<String> heard = ConcurrentHashMap.newKeySet();
    private Lan lan;

    @BeforeEach
    void cable() {
        cable(PACE);
        hosts.orders = this::install;
    }

    @AfterEach
    void switchOff() {
        machines.forEach(machine -> machine.setPower(false));
    }

    private void cable(Pace pace) {
        lan = new Lan(vertx, pace);
        lan.dhcpPort = service.dhcpPort();
        lan.tftpPort = service.tftpPort();
    }

    /** Returns the order that moves an install on. Each attempt is named after its machine's number. */
    private Order install(String attempt, Call call) {
        Mac mac = machines.get(Integer.parseInt(attempt) - 1).bootMac();
        if (call instanceof Call.Report)
            return FakeHosts.write(FakeHosts.host("node-" + attempt, mac, null), attempt, image, null);
        if (call instanceof Call.Working) return new Order.Wait();
        if (call instanceof Call.Written) return new Order.Reboot();
        if (!(call instanceof Call.Booted)) return new Order.PowerOff();
        heard.add(attempt);
        return new Order.Done();
    }

    private Machine readyToInstall() {
        String number = String.valueOf(machines.size() + 1);
        var machine = new Machine(lan, machines.size() + 1, 2, 1);
        machines.add(machine);
        hosts.declare(new BootHost(
                "node-" + number,
                machine.bootMac(),
                "192.0.2.101",
                null,
                new BootHost.InstallerOffer(number, FakeHosts.TOKEN, false, false, List.of()),
                BootFallback.NONE,
                Architecture.X86_64));
        machine.setBootOverride(new Chassis.BootOverride(Bmc.BootDevice.NETWORK, BootMode.UEFI));
        return machine;
    }

    private void switchOnAndSee(Machine machine, String words) {
        machine.attachConsole(bytes -> console.add(new String(bytes, UTF_8)));
        machine.setPower(true);
        until(words, () -> console.stream().anyMatch(line -> line.contains(words)));
    }

    private List<String> bootEvents() {
        return hosts.events.stream()
                .map(line -> line.substring(line.indexOf(' ') + 1))
                .distinct()
                .sorted()
                .toList();
    }

    private static List<Integer> writeCounts(SimulatedDisk disk) {
        return List.of(disk.writesBegun(), disk.writesFinished(), disk.erasures());
    }

    private void restartDaemon(KeyPair tlsKey, Runnable meanwhile) {
        Waits.result(service.close());
        meanwhile.run();
        service = start(
                new BootSettings(
                        "127.0.0.1",
                        service.httpPort(),
                        DhcpMode.SERVER,
                        null,
                        dir,
                        service.dhcpPort(),
                        service.tftpPort(),
                        BootSettings.TFTP_BLOCK_SIZE,
                        null),
                tlsKey);
    }

    private <T extends Call> List<T> calls(Class<T> kind) {
        return hosts.calls.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    /** Orders a burn-in, and once that has ended, an install or a power-off. */
    private Order burnInFirst(String attempt, Call call) {
        if (call instanceof Call.Burning burning) {
            if (!burning.faults().isEmpty()) return new Order.PowerOff();
            return burning.percent() == 100 ? new Order.Done() : new Order.Wait();
        }
        return calls(Call.Burning.class).isEmpty()
                ? new Order.BurnIn(Duration.ofSeconds(1), Architecture.X86_64)
                : install(attempt, call);
    }

    @Test
    void burnsInAndThenReportsAgainInTheSameBoot() {
        hosts.orders = this::burnInFirst;
        readyToInstall().setPower(true);
        until("called home", () -> heard.contains("1"));
        String boot = calls(Call.Report.class).get(0).boot();
        assertEquals(
                List.of(boot, boot),
                calls(Call.Report.class).stream().map(Call::boot).toList());
        List<Call.Burning> progress = calls(Call.Burning.class);
        assertEquals(new Call.Burning(boot, 100, List.of()), progress.get(progress.size() - 1));
    }

    @Test
    void aBurnInNamesTheDiskThatCannotBeRead() {
        hosts.orders = this::burnInFirst;
        Machine machine = readyToInstall();
        machine.set(Fault.READ_ERROR);
        machine.setPower(true);
        until("switched off", () -> !machine.isOn());
        assertEquals(
                List.of("The disk DISK00001A (/dev/sda) can't be read at 512 MiB: Input/output error."),
                calls(Call.Burning.class).stream()
                        .flatMap(call -> call.faults().stream())
                        .toList());
        assertEquals(List.of(0, 0, 0), writeCounts(machine.disks().get(0)));
    }

    @Test
    void aRescueSystemKeepsCallingWhateverItIsTold() {
        hosts.orders = (attempt, call) -> call instanceof Call.Report
                ? new Order.Rescue(List.of("ssh-ed25519 AAAA"), Architecture.X86_64)
                : new Order.Unknown();
        Machine machine = readyToInstall();
        machine.setPower(true);
        until("called twice", () -> calls(Call.Rescuing.class).size() >= 2);
        assertEquals(1, Set.copyOf(calls(Call.Rescuing.class)).size());
        assertEquals(new Machine.Counts(1, 1, 0), machine.counts());
    }

    @Test
    void aMissingToolkitFailsTheOrderWithNoDiskTouched() {
        hosts.orders = (attempt, call) -> call instanceof Call.Report
                ? new Order.Rescue(List.of("ssh-ed25519 AAAA"), Architecture.AARCH64)
                : new Order.PowerOff();
        Machine machine = readyToInstall();
        machine.setPower(true);
        until("switched off", () -> !machine.isOn());
        assertEquals(
                List.of(new Call.Failed(
                        calls(Call.Report.class).get(0).boot(),
                        Call.Cause.DOWNLOAD,
                        "The daemon's boot files have no toolkit for this machine.",
                        false)),
                calls(Call.Failed.class));
    }

    @Test
    void installsOnceAndThenBootsItsDisk() {
        Machine machine = readyToInstall();
        machine.setPower(true);
        until("called home", () -> heard.contains("1"));
        assertEquals(List.of("DHCP_AS_UEFI", "KERNEL_FETCHED", "LOADER_FETCHED", "SCRIPT_FETCHED"), bootEvents());
        assertEquals(
                new Stamp("node-1", 0, image.checksum(), "1", null, null),
                StampFile.read(machine.disks().get(0).stamp()));

        machine.setPower(false);
        assertEquals(Optional.empty(), machine.running());
        heard.clear();
        switchOnAndSee(machine, "node-1 login:");
        until("called home again", () -> heard.contains("1"));
        assertEquals(Optional.of("node-1"), machine.running());
        assertEquals(new Machine.Counts(2, 3, 1), machine.counts());
        assertEquals(
                List.of(List.of(1, 1, 0), List.of(0, 0, 0)),
                machine.disks().stream().map(MachineTest::writeCounts).toList());
    }

    @Test
    void bootsItsDiskWhenItHasNoAttempt() {
        Machine machine = readyToInstall();
        machine.disks().get(1).putSystem("theirs");
        hosts.declare(new BootHost(
                "node-1", machine.bootMac(), "192.0.2.101", null, null, BootFallback.NONE, Architecture.X86_64));
        switchOnAndSee(machine, "theirs login:");
        assertEquals(List.of("DHCP_AS_UEFI"), bootEvents());
    }

    @Test
    void manyComeUpWithOneInFiveLost() {
        int count = Integer.getInteger("ingot.test.machines", 30);
        cable(new Pace(PACE.selfTest(), PACE.write(), Duration.ofMillis(100)));
        for (int i = 0; i < count; i++) readyToInstall().setLossRate(0.2);
        machines.forEach(machine -> machine.setPower(true));
        until("all called home", () -> heard.size() == count);
        for (Machine machine : machines) {
            assertEquals(new Machine.Counts(1, 2, 0), machine.counts());
            assertEquals(List.of(1, 1, 0), writeCounts(machine.disks().get(0)));
        }
    }

    @Test
    void outlivesARestartOfTheDaemon() {
        Machine machine = readyToInstall();
        hosts.orders = (attempt, call) -> new Order.Wait();
        machine.setPower(true);
        until("reported", () -> !hosts.calls.isEmpty());
        restartDaemon(key, () -> hosts.orders = this::install);
        until("called home", () -> heard.contains("1"));
        assertEquals(List.of(1, 1, 0), writeCounts(machine.disks().get(0)));
    }

    @Test
    void callsNoDaemonWithAnotherKey() {
        Machine pinnedToOld = readyToInstall();
        hosts.orders = (attempt, call) -> new Order.Wait();
        pinnedToOld.setPower(true);
        until("reported", () -> !hosts.calls.isEmpty());
        restartDaemon(newKey(), () -> hosts.orders = this::install);
        readyToInstall().setPower(true);
        until("the later machine called home", () -> heard.contains("2"));
        assertEquals(List.of(0, 0, 0), writeCounts(pinnedToOld.disks().get(0)));
    }

    @Test
    void leavesItsDiskWholeUntilTheImageComesAndKeepsItsLog() {
        Machine machine = readyToInstall();
        hosts.admitting = false;
        machine.setPower(true);
        until(
                "two heartbeats",
                () -> hosts.calls.stream()
                                .filter(Call.Working.class::isInstance)
                                .count()
                        >= 2);
        assertEquals(List.of(0, 0, 0), writeCounts(machine.disks().get(0)));
        hosts.admitting = true;
        until("called home", () -> heard.contains("1"));
        assertEquals(List.of(1, 1, 0), writeCounts(machine.disks().get(0)));
        assertEquals(
                List.of("reporting 2 disk(s)", "checking the image"),
                String.join("", hosts.logs).lines().limit(2).toList());
    }

    @Test
    void powerOffCutsAWrite() {
        cable(new Pace(PACE.selfTest(), Duration.ofHours(1), PACE.retry()));
        Machine machine = readyToInstall();
        SimulatedDisk disk = machine.disks().get(0);
        disk.putSystem("old");
        disk.putStamp(new byte[] {1});
        machine.setPower(true);
        until("write begun", () -> disk.writesBegun() == 1);
        machine.setPower(false);
        switchOnAndSee(machine, "No bootable device");
        assertEquals(
                List.of(List.of(1, 0, 0), true, 0), List.of(writeCounts(disk), disk.holdsData(), disk.stamp().length));
        assertEquals(FakeHosts.MARK, MarkFile.read(disk.mark()));
    }

    @Test
    void reportsWhatItFindsAndMakesAnOldInstallUnbootable() {
        Machine machine = readyToInstall();
        machine.setUnclaimedControllers(List.of("0000:3b:00.0 (1077:2261)"));
        machine.disks().get(0).putData(List.of("VMFS"));
        machine.disks().get(1).putSystem("old");
        machine.disks().get(1).putStamp(new byte[] {1});
        hosts.orders = (attempt, call) -> {
            Order order = install(attempt, call);
            return order instanceof Order.Write write && call instanceof Call.Report report
                    ? new Order.Write(
                            write.disk(),
                            null,
                            write.host(),
                            write.profile(),
                            write.stamp(),
                            write.firstBootToken(),
                            write.secrets(),
                            write.mark(),
                            report.disks().subList(1, 2))
                    : order;
        };
        machine.setPower(true);
        until("called home", () -> heard.contains("1"));
        var before = (Call.Report) hosts.calls.get(0);
        assertEquals(List.of("VMFS"), before.disks().get(0).details().signatures());
        assertEquals(machine.unclaimedControllers(), before.machine().unclaimedControllers());
        assertEquals(Set.of(InstallerAbility.values()), before.machine().abilities());

        machine.setPower(false);
        hosts.calls.clear();
        hosts.orders = (attempt, call) -> new Order.PowerOff();
        machine.setBootOverride(new Chassis.BootOverride(Bmc.BootDevice.NETWORK, BootMode.UEFI));
        machine.setPower(true);
        until("switched itself off", () -> !machine.isOn());
        List<Disk> after = ((Call.Report) hosts.calls.get(hosts.calls.size() - 1)).disks();
        assertNull(after.get(0).details().mark());
        assertEquals(FakeHosts.MARK, after.get(1).details().mark());
        assertNull(after.get(1).stamp());
        assertNull(machine.disks().get(1).system());
    }

    @Test
    void erasesOnlyTheDisksNamed() {
        Machine machine = readyToInstall();
        machine.disks().forEach(SimulatedDisk::putData);
        hosts.orders = (attempt, call) -> call instanceof Call.Report report
                ? new Order.Wipe(report.disks().subList(1, 2), new DiskMark("f1ee7", "node-1"))
                : install(attempt, call);
        machine.setPower(true);
        until("switched itself off", () -> !machine.isOn());
        assertEquals(
                List.of(true, false),
                machine.disks().stream().map(SimulatedDisk::holdsData).toList());
        assertEquals(
                List.of(new Erasure("/dev/sdb", "DISK00001B", "zeroes", null)),
                assertInstanceOf(Call.Erased.class, hosts.calls.get(hosts.calls.size() - 1))
                        .disks());
        assertEquals(new Machine.Counts(1, 1, 0), machine.counts());
    }

    @ParameterizedTest
    @CsvSource({
        "NO_LINK, No bootable device, '', 0",
        "OTHER_PORT_BOOTS, No bootable device, DHCP_AS_UEFI, 0",
        "SECURE_BOOT, Access denied, DHCP_AS_UEFI LOADER_FETCHED, 0",
        "LOADER_HANGS, initialising devices, DHCP_AS_UEFI LOADER_FETCHED, 0",
        "KERNEL_HANGS, Kernel panic, DHCP_AS_UEFI KERNEL_FETCHED LOADER_FETCHED SCRIPT_FETCHED, 0",
        "WRITE_ERROR, Input/output error, DHCP_AS_UEFI KERNEL_FETCHED LOADER_FETCHED SCRIPT_FETCHED, 0",
        "INSTALL_NEVER_BOOTS, Unable to mount root, DHCP_AS_UEFI KERNEL_FETCHED LOADER_FETCHED SCRIPT_FETCHED, 1",
        "WRONG_BOOT_MODE, login:, DHCP_AS_BIOS KERNEL_FETCHED LOADER_FETCHED SCRIPT_FETCHED, 1"
    })
    void faultStopsTheBootWhereItSays(Fault fault, String lastWords, String seen, int writes) {
        if (lastWords.equals("No bootable device"))
            cable(new Pace(PACE.selfTest(), PACE.write(), Duration.ofMillis(3)));
        Machine machine = readyToInstall();
        machine.set(fault);
        switchOnAndSee(machine, lastWords);
        until(seen, () -> String.join(" ", bootEvents()).equals(seen));
        assertEquals(writes, machine.disks().get(0).writesFinished());
        assertEquals(fault == Fault.WRONG_BOOT_MODE, machine.running().isPresent());
    }
}
