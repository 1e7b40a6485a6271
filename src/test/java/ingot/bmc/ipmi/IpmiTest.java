package ingot.bmc.ipmi;

import static ingot.simulator.ipmi.Bench.await;
import static ingot.simulator.ipmi.Bench.faultOf;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.bmc.Bmc;
import ingot.bmc.Bmc.BootDevice;
import ingot.bmc.Bmc.PowerCommand;
import ingot.bmc.BmcException;
import ingot.bmc.Diagnosis;
import ingot.bmc.ipmi.wire.Bytes;
import ingot.bmc.ipmi.wire.Code;
import ingot.bmc.ipmi.wire.Codec;
import ingot.bmc.ipmi.wire.Command;
import ingot.bmc.ipmi.wire.Packet;
import ingot.fleet.BmcTuning;
import ingot.fleet.BootMode;
import ingot.harness.Noise;
import ingot.simulator.Chassis;
import ingot.simulator.Fault;
import ingot.simulator.SimulatedBmc;
import ingot.simulator.TestChassis;
import ingot.simulator.ipmi.Bench;
import ingot.simulator.ipmi.IpmiBmc;
import ingot.status.Power;
import ingot.status.host.FirmwareVersions;
import ingot.status.host.Hardware;
import ingot.status.host.Health;
import ingot.status.report.BmcFault;
import ingot.status.report.BmcFault.Kind;
import ingot.status.report.Inventory.Hazard;
import ingot.status.report.PowerAndHealth;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the IPMI driver's operations against a simulated BMC. */
class IpmiTest {
    private static final String STATUS = "GET_CHASSIS_STATUS";
    private static final Hardware OVER_IPMI = new Hardware(
            TestChassis.HARDWARE.manufacturer(),
            TestChassis.HARDWARE.model(),
            TestChassis.HARDWARE.serial(),
            TestChassis.HARDWARE.uuid(),
            null,
            null,
            List.of(),
            List.of());

    @AutoClose
    private final Bench bench = new Bench();

    private final Bmc bmc = bench.driver(bench.address(), Bench.LOGIN, Bench.SHORT);

    @Test
    void readsPowerFirstAndChangesOnlyWhatDiffers() {
        Bmc patient = bench.driver();
        // All commands are issued at once, so the driver has to queue them.
        Stream.of(PowerCommand.OFF, PowerCommand.SHUTDOWN, PowerCommand.ON, PowerCommand.ON, PowerCommand.SHUTDOWN)
                .map(patient::setPower)
                .toList()
                .forEach(Bench::await);
        assertEquals(
                List.of(STATUS, STATUS, STATUS, "CHASSIS_CONTROL 01", STATUS, STATUS, "CHASSIS_CONTROL 05"),
                bench.heard());
        assertEquals(2, bench.counts().changes());
    }

    /** {@code power} and {@code chassis} are the first and the third byte of the chassis status. */
    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "nothing, 0x00, 0x00,",
        "intrusion, 0x00, 0x01, CHASSIS_OPEN",
        "interlock, 0x04, 0x00, CHASSIS_OPEN",
        "overload, 0x02, 0x00, POWER_FAULT",
        "power fault, 0x08, 0x00, POWER_FAULT",
        "power control fault, 0x10, 0x00, POWER_FAULT",
        "intrusion and power fault, 0x08, 0x01, CHASSIS_OPEN",
        "drive and cooling faults, 0x00, 0x0c,",
        "a running machine's intrusion, 0x01, 0x01,"
    })
    void theInventoryNamesAReasonToStayOff(String situation, int power, int chassis, Hazard expected) {
        bench.answer(Command.GET_CHASSIS_STATUS, data -> Bytes.of(Code.OK, power, 0, chassis));
        assertEquals(expected, await(bench.driver().inventory()).hazard());
    }

    @Test
    void theInventoryReadsTheChassisStatusUnlessTheMachineWasSeenRunning() {
        Bmc patient = bench.driver();
        bench.chassis.faults.add(Fault.CHASSIS_OPEN);
        bench.chassis.setPower(true);
        await(patient.vitals());
        assertNull(await(patient.inventory()).hazard());
        assertEquals(1, bench.heard().stream().filter(STATUS::equals).count());

        bench.chassis.setPower(false);
        await(patient.vitals());
        assertEquals(Hazard.CHASSIS_OPEN, await(patient.inventory()).hazard());

        bench.chassis.setPower(true);
        await(patient.setPower(PowerCommand.OFF));
        bench.chassis.faults.remove(Fault.CHASSIS_OPEN);
        bench.chassis.faults.add(Fault.POWER_FAULT);
        assertEquals(Hazard.POWER_FAULT, await(patient.inventory()).hazard());
    }

    @Test
    void notInThisStateIsSettledByReadingAgain() {
        bench.chassis.setPower(true);
        bench.answer(Command.CHASSIS_CONTROL, data -> {
            bench.chassis.setPower(false);
            return Bytes.of(Code.NOT_IN_THIS_STATE);
        });
        await(bmc.setPower(PowerCommand.OFF));
        assertEquals(
                new BmcFault(
                        Kind.BUSY, "The BMC refused \"chassis control\": not possible in the present state (0xd5)."),
                faultOf(bmc.setPower(PowerCommand.ON)));
    }

    @ParameterizedTest
    @CsvSource({"true, 1", "false, 2"})
    void aShutdownWhoseSessionIsLostIsRepeatedOnlyIfTheHostIsStillOn(boolean obeyed, int sent) {
        bench.chassis.setPower(true);
        Relay relay = new Relay(bench.vertx, bench.address());
        AtomicInteger heard = new AtomicInteger();
        AtomicBoolean lost = new AtomicBoolean();
        bench.answer(Command.CHASSIS_CONTROL, data -> {
            lost.set(heard.incrementAndGet() == 1);
            if (obeyed || !lost.get()) bench.chassis.setPower(false);
            return Bytes.of(Code.OK);
        });
        int openSession = 0x10;
        relay.toBmc = relay.toClient = packet -> {
            if (packet.getByte(5) == openSession) lost.set(false);
            return lost.get() && packet.getIntLE(6) != 0 ? List.of() : List.of(packet);
        };
        await(bench.driver(relay.address(), Bench.LOGIN, Bench.SHORT).setPower(PowerCommand.SHUTDOWN));
        assertEquals(sent, heard.get());
    }

    @Test
    void stuckPowerIsAcceptedAndShowsOnlyWhenRead() {
        bench.chassis.faults.add(Fault.POWER_STUCK);
        await(bmc.setPower(PowerCommand.ON));
        assertEquals(Power.OFF, await(bmc.power()));
    }

    @ParameterizedTest
    @ValueSource(ints = {0xc0, 0xc3, 0xc4, 0xd2})
    void waitsOutErrorsThatPassByThemselves(int code) {
        AtomicInteger asked = new AtomicInteger();
        bench.answer(Command.GET_CHASSIS_STATUS, data -> asked.incrementAndGet() < 2 ? Bytes.of(code) : null);
        assertEquals(Power.OFF, await(bmc.power()));
    }

    @Test
    void bmcThatStaysBusyFailsTheInventoryInsteadOfLeavingAHole() {
        bench.answer(Command.READ_FRU_DATA, data -> Bytes.of(Code.NODE_BUSY));
        assertEquals(
                new BmcFault(Kind.BUSY, "The BMC refused \"read fru data\": busy (0xc0)."), faultOf(bmc.inventory()));
    }

    @Test
    void silenceFailsTheInventoryInsteadOfLeavingAHole() {
        bench.answer(Command.READ_FRU_DATA, data -> {
            bench.chassis.faults.add(Fault.BMC_SILENT);
            return null;
        });
        assertEquals(Kind.SILENT, faultOf(bmc.inventory()).kind());
    }

    @Test
    void shortAnswerIsRejected() {
        bench.answer(Command.GET_CHASSIS_STATUS, data -> Bytes.of(Code.OK));
        assertEquals(
                new BmcFault(Kind.REJECTED, "The BMC's answer to \"get chassis status\" is too short."),
                faultOf(bmc.power()));
    }

    @ParameterizedTest
    @CsvSource({"NETWORK, UEFI, a004", "NETWORK, BIOS, 8004", "DISK, UEFI, a008", "DISK, BIOS, 8008", "CD, UEFI, a014"})
    void stopsTheTimerAndThenWritesTheFlagsForTheBootMode(BootDevice device, BootMode mode, String flags) {
        await(bmc.bootOnce(device, mode));
        assertEquals(
                List.of("SET_SYSTEM_BOOT_OPTIONS 0308", "SET_SYSTEM_BOOT_OPTIONS 05" + flags + "000000"),
                bootOptions());
        assertEquals(new Chassis.BootOverride(device, mode), bench.chassis.bootOverride());
    }

    @Test
    void leavesTheTimerAloneWhereTheHostSaysSo() {
        await(bench.driver(new BmcTuning(null, Duration.ZERO, false, null, false))
                .bootOnce(BootDevice.NETWORK, BootMode.UEFI));
        assertEquals(List.of("SET_SYSTEM_BOOT_OPTIONS 05a004000000"), bootOptions());
    }

    @Test
    void keepsTheHostsGapBetweenCommands() {
        Duration gap = Duration.ofMillis(100);
        List<Long> times = new CopyOnWriteArrayList<>();
        bench.answer(Command.GET_CHASSIS_STATUS, data -> {
            times.add(System.nanoTime());
            return null;
        });
        Bmc slow = bench.driver(new BmcTuning(null, gap, true, null, false));
        List.of(slow.power(), slow.power(), slow.power()).forEach(Bench::await);
        assertEquals(3, times.size());
        assertTrue(times.get(2) - times.get(0) >= gap.multipliedBy(2).toNanos());
    }

    @Test
    void offersOnlyTheHostsCipherSuite() {
        bench.reboot(17);
        assertEquals(
                Power.OFF,
                await(bench.driver(new BmcTuning(17, Duration.ZERO, true, null, false))
                        .power()));
        assertEquals(
                new BmcFault(
                        Kind.REJECTED,
                        "The BMC does not offer cipher suite 3 to an administrator, but bmc.ipmi.cipherSuite asks for it (RMCP+ status 0x11)."),
                faultOf(bench.driver(new BmcTuning(3, Duration.ZERO, true, null, false))
                        .power()));
    }

    @Test
    void namesItsLackOfVirtualMediaAndHttpBoot() {
        URI url = URI.create("http://192.0.2.1/boot.iso");
        assertEquals(
                new BmcFault(Kind.REJECTED, "IPMI has no virtual media; use a Redfish address, or network boot."),
                faultOf(bmc.insertMedia(url)));
        assertEquals(
                new BmcFault(Kind.REJECTED, "IPMI has no UEFI HTTP boot; use a Redfish address, or network boot."),
                faultOf(bmc.bootOnceFrom(url)));
        await(bmc.ejectMedia(".iso"));
        assertEquals(List.of(), bench.heard());
    }

    @Test
    void aFruThatStaysBusyIsLeftOutInTheEndSoThatPowerControlCanBegin() {
        bench.answer(Command.READ_FRU_DATA, data -> Bytes.of(Code.NODE_BUSY));
        Bmc hasty = bench.driver(bench.address(), Bench.LOGIN, Duration.ofMillis(400));
        for (int i = 0; i < Bmc.INSISTENT_INVENTORIES; i++)
            assertEquals(Kind.BUSY, faultOf(hasty.inventory()).kind());
        assertNull(await(hasty.inventory()).hardware().serial());
    }

    @Test
    void bootsThoughTheTimerCannotBeStoppedButNotIfTheFlagsAreRefused() {
        bench.answer(Command.SET_SYSTEM_BOOT_OPTIONS, data -> data.getByte(0) == 3 ? Bytes.of(0x80) : null);
        await(bmc.bootOnce(BootDevice.NETWORK, BootMode.UEFI));
        assertNotNull(bench.chassis.bootOverride());
        bench.answer(Command.SET_SYSTEM_BOOT_OPTIONS, data -> Bytes.of(Code.INSUFFICIENT_PRIVILEGE));
        assertEquals(
                Kind.REJECTED,
                faultOf(bmc.bootOnce(BootDevice.NETWORK, BootMode.UEFI)).kind());
    }

    @ParameterizedTest
    @CsvSource({"DISK, UEFI, a024", "DISK, BIOS, 8008", "NETWORK, UEFI, a004"})
    void supermicroHasItsOwnSelectorForAUefiDisk(BootDevice device, BootMode mode, String flags) {
        bench.answer(Command.GET_DEVICE_ID, data -> Bytes.of(Code.OK, 0x20, 1, 1, 0, 2, 0xbf, 0x7c, 0x2a, 0, 0, 0));
        bench.answer(Command.SET_SYSTEM_BOOT_OPTIONS, data -> Bytes.of(Code.OK));
        await(bmc.bootOnce(device, mode));
        assertEquals(
                "SET_SYSTEM_BOOT_OPTIONS 05" + flags + "000000", bootOptions().get(1));
    }

    private List<String> bootOptions() {
        return bench.heard().stream()
                .filter(line -> line.startsWith("SET_SYSTEM_BOOT"))
                .distinct()
                .toList();
    }

    @ParameterizedTest
    @CsvSource({
        "0033221100554477668899aabbccddeeff, 00112233-4455-6677-8899-aabbccddeeff",
        "0000000000000000000000000000000000,",
        "00ffffffffffffffffffffffffffffffff,",
        "c1,"
    })
    void uuidIsReadInSmbiosOrderOrAbsent(String answer, String uuid) {
        bench.answer(
                Command.GET_SYSTEM_GUID, data -> Buffer.buffer(HexFormat.of().parseHex(answer)));
        bench.answer(Command.GET_FRU_INVENTORY_AREA_INFO, data -> Bytes.of(Code.NOT_PRESENT));
        assertEquals(
                new Hardware(null, null, null, uuid, null, null, List.of(), List.of()),
                await(bmc.inventory()).hardware());
    }

    @Test
    void diagnosisPutsPowerBootFlagsFaultsAndEventsIntoWords() {
        assertEquals(new Diagnosis(Power.OFF, "none", "OK", List.of()), await(bmc.diagnose()));
        await(bmc.setPower(PowerCommand.ON));
        await(bmc.bootOnce(BootDevice.NETWORK, BootMode.UEFI));
        bench.answer(Command.GET_CHASSIS_STATUS, data -> Bytes.of(Code.OK, 0x09, 0, 0x08));
        var event = new Diagnosis.Event("2026-01-02T03:04:05Z", "OK", "Power state (sensor 0x01): on (S0)");
        assertEquals(
                new Diagnosis(Power.ON, "network, once, UEFI", "main power fault, cooling fault", List.of(event)),
                await(bmc.diagnose()));
    }

    @Test
    void readsTheFirmwareRevisionAndTakesHealthFromThePowerReading() {
        bench.answer(Command.GET_DEVICE_ID, data -> Bytes.of(Code.OK, 0x20, 1, 0x8c, 0x84, 0x02, 0x8e, 0, 0, 0, 0, 0));
        assertEquals(new FirmwareVersions(null, "12.84"), await(bmc.inventory()).firmware());
        bench.answer(Command.GET_CHASSIS_STATUS, data -> Bytes.of(Code.OK, 0x01, 0, 0x04));
        assertEquals(
                new PowerAndHealth(Power.ON, new Health(Health.State.WARNING, List.of("drive fault"))),
                await(bmc.vitals()));
    }

    @Test
    void worksWithOneInFivePacketsLostEachWay() {
        Random random = new Random(1);
        bench.chassis.loss = () -> random.nextInt(5) == 0;
        Ipmi ipmi = new Ipmi(bench.vertx, Bench.SHORT, () -> true);
        Stream.generate(() -> ipmi.open(Bench.spec(bench.address()), Bench.LOGIN))
                .limit(30)
                .map(lossy -> lossy.bootOnce(BootDevice.NETWORK, BootMode.UEFI)
                        .thenCompose(set -> lossy.setPower(PowerCommand.ON))
                        .thenCompose(on -> lossy.inventory()))
                .toList()
                .forEach(inventory -> assertEquals(OVER_IPMI, await(inventory).hardware()));
        assertTrue(bench.chassis.isOn());
        assertEquals(0, bench.counts().refusedLogins());
    }

    @Test
    void aHundredHostsComeUpWithOneLossInFiveAndNoRefusalOrFullTable() {
        try (var clock = new QuietClock()) {
            bringUpAHundred(clock.vertx);
        }
    }

    private static void bringUpAHundred(Vertx vertx) {
        Ipmi ipmi = new Ipmi(vertx, Bench.SHORT, () -> true);
        List<CompletionStage<SimulatedBmc.Counts>> hosts = new ArrayList<>();
        for (int seed = 0; seed < 100; seed++) {
            TestChassis chassis = new TestChassis();
            Random random = new Random(seed);
            chassis.loss = () -> random.nextInt(5) == 0;
            SimulatedBmc sim = await(IpmiBmc.start(vertx, chassis, Bench.LOGIN, Set.of(seed % 2 == 0 ? 3 : 17), 0));
            Bmc lossy = ipmi.open(Bench.spec(sim.address()), Bench.LOGIN);
            hosts.add(lossy.bootOnce(BootDevice.NETWORK, BootMode.UEFI)
                    .thenCompose(set -> lossy.setPower(PowerCommand.ON))
                    .thenCompose(on -> lossy.power())
                    .thenAccept(power -> assertEquals(Power.ON, power))
                    .thenApply(on -> sim.counts()));
        }
        for (var host : hosts) {
            SimulatedBmc.Counts counts = await(host);
            assertEquals(0, counts.refusedLogins());
            // The driver has one session. Rarely another is left because its logout was lost, and expires within a
            // minute.
            assertTrue(counts.openSessions() <= 3, counts.toString());
        }
    }

    @Test
    void damagedAndReplayedPacketsInASessionAreNotBelievedAndNoneThrows() {
        List<Throwable> thrown = new CopyOnWriteArrayList<>();
        bench.vertx.exceptionHandler(thrown::add);
        Relay relay = new Relay(bench.vertx, bench.address());
        Bmc noisy = bench.driver(relay.address(), Bench.LOGIN, Bench.TIMEOUT);
        await(noisy.power());
        Random random = new Random(1);
        List<Buffer> earlier = new ArrayList<>();
        relay.toBmc = relay.toClient = packet -> {
            earlier.add(packet);
            Buffer replayed = earlier.get(random.nextInt(earlier.size()));
            return List.of(Noise.damage(random, packet), Noise.bytes(random, 80), replayed, packet);
        };
        // The loop sends more commands than there are request numbers, so that an old answer would fit a new request.
        for (int i = 0; i < 150; i++) {
            bench.chassis.setPower(i % 3 == 0);
            assertEquals(i % 3 == 0 ? Power.ON : Power.OFF, await(noisy.power()));
        }
        assertEquals(List.of(), thrown);
    }

    @Test
    void noDamagedHandshakeThrowsOrHangs() {
        List<Throwable> thrown = new CopyOnWriteArrayList<>();
        bench.vertx.exceptionHandler(thrown::add);
        Ipmi ipmi = new Ipmi(bench.vertx, Duration.ofMillis(200), () -> true);
        List<CompletionStage<Power>> logins = new ArrayList<>();
        for (int seed = 0; seed < 50; seed++) {
            Random random = new Random(seed);
            Relay relay = new Relay(bench.vertx, bench.address());
            relay.toBmc = relay.toClient = packet -> List.of(
                    Packet.parse(packet)
                            .filter(framed -> random.nextBoolean())
                            .map(framed -> Codec.PLAIN.encode(framed.type(), Noise.damage(random, framed.payload())))
                            .orElseGet(() -> Noise.damage(random, packet)),
                    packet);
            logins.add(ipmi.open(Bench.spec(relay.address()), Bench.LOGIN).power());
        }
        for (var login : logins) {
            Object outcome = await(login.handle((power, error) -> error == null ? power : error));
            assertTrue(outcome == Power.OFF || outcome instanceof BmcException, outcome::toString);
        }
        assertEquals(List.of(), thrown);
    }
}
