package ingot.simulator.redfish;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.bmc.Bmc;
import ingot.bmc.Bmc.BootDevice;
import ingot.bmc.Bmc.PowerCommand;
import ingot.bmc.BmcException;
import ingot.bmc.Diagnosis;
import ingot.bmc.redfish.OnVertx;
import ingot.fleet.BmcSpec;
import ingot.fleet.BmcSpec.Trust;
import ingot.fleet.BmcTuning;
import ingot.fleet.BootMode;
import ingot.secrets.Credentials;
import ingot.simulator.BiosChip;
import ingot.simulator.Chassis;
import ingot.simulator.Fault;
import ingot.simulator.SimulatedBmc;
import ingot.simulator.SimulatedBmc.Counts;
import ingot.simulator.TestChassis;
import ingot.simulator.Vendor;
import ingot.status.Power;
import ingot.status.host.FirmwareVersions;
import ingot.status.report.BmcFault.Kind;
import ingot.status.report.Inventory;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the simulated Redfish BMC and the Redfish driver against each other. */
class RedfishBmcTest extends OnVertx {
    private static final Duration SHORT = Duration.ofMillis(300);

    private final TestChassis chassis = new TestChassis();
    private volatile Instant now = Instant.parse("2026-01-01T00:00:00Z");

    private SimulatedBmc start(boolean tls) {
        return await(RedfishBmc.start(vertx, chassis, Vendor.PLAIN, ADMIN, tls, 0, () -> now));
    }

    private Bmc open(SimulatedBmc sim, Duration timeout) {
        return open(sim.address(), new Trust.Fingerprint(RedfishBmc.fingerprint()), ADMIN, timeout);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void servesAWholeBringUp(boolean tls) {
        SimulatedBmc sim = start(tls);
        Bmc bmc = open(sim, PATIENT);
        assertEquals(Power.OFF, await(bmc.power()));
        assertEquals(
                new Inventory(
                        TestChassis.HARDWARE,
                        false,
                        new FirmwareVersions(BiosChip.VERSION, "1.00"),
                        null,
                        BootMode.UEFI),
                await(bmc.inventory()));

        await(bmc.bootOnce(BootDevice.NETWORK, BootMode.BIOS));
        assertEquals(new Chassis.BootOverride(BootDevice.NETWORK, BootMode.BIOS), chassis.bootOverride());
        assertEquals("Pxe, once, Legacy", await(bmc.diagnose()).bootOverride());
        await(bmc.setPower(PowerCommand.ON));
        assertTrue(chassis.isOn());
        await(bmc.setPower(PowerCommand.SHUTDOWN));

        List<Diagnosis.Event> events = List.of(
                new Diagnosis.Event(now.toString(), "OK", "The system was powered on."),
                new Diagnosis.Event(now.toString(), "OK", "The system was powered off."));
        assertEquals(new Diagnosis(Power.OFF, "none", "OK", events), await(bmc.diagnose()));
        assertEquals(1, sim.counts().openSessions());
        await(bmc.close());
        assertEquals(new Counts(sim.counts().requests(), 3, 0, 0), sim.counts());
    }

    @ParameterizedTest
    @ValueSource(strings = {"CHASSIS_OPEN", "POWER_FAULT"})
    void showsAReasonToStayOff(String fault) {
        chassis.faults.add(Fault.valueOf(fault));
        assertEquals(
                Inventory.Hazard.valueOf(fault),
                await(open(start(false), PATIENT).inventory()).hazard());
    }

    @Test
    void countsARefusedLogin() {
        SimulatedBmc sim = start(false);
        Bmc bmc = open(sim.address(), new Trust.Insecure(), new Credentials("admin", "wrong"), PATIENT);
        assertEquals(Kind.LOGIN_REFUSED, fault(bmc.inventory()).kind());
        assertEquals(new Counts(3, 0, 1, 0), sim.counts());
    }

    @Test
    void sessionsExpireOnlyWhenIdle() {
        SimulatedBmc sim = start(false);
        Bmc bmc = open(sim, PATIENT);
        for (int check = 0; check < 3; check++) {
            await(bmc.power());
            now = now.plus(Logins.IDLE_LIMIT);
        }
        assertEquals(new Counts(5, 0, 0, 1), sim.counts());
        now = now.plusSeconds(1);
        assertEquals(0, sim.counts().openSessions());
        assertEquals(Power.OFF, await(bmc.power()));
        assertEquals(1, sim.counts().openSessions());
        assertEquals(0, sim.counts().refusedLogins());
    }

    @Test
    void aFullSessionTableIsBusy() {
        var spec = new BmcSpec(start(false).address(), "bmc", new Trust.Insecure(), null, BmcTuning.NONE);
        var redfish = redfish(vertx, PATIENT);
        for (int i = 0; i < Logins.MOST_SESSIONS; i++)
            await(redfish.open(spec, ADMIN).power());
        assertEquals(Kind.BUSY, fault(redfish.open(spec, ADMIN).power()).kind());
    }

    @Test
    void stuckPowerAcceptsAndDoesNothing() {
        chassis.faults.add(Fault.POWER_STUCK);
        SimulatedBmc sim = start(false);
        await(open(sim, PATIENT).setPower(PowerCommand.ON));
        assertFalse(chassis.isOn());
        assertEquals(1, sim.counts().changes());
    }

    @Test
    void showsSecureBoot() {
        chassis.faults.add(Fault.SECURE_BOOT);
        assertTrue(await(open(start(false), PATIENT).inventory()).secureBoot());
    }

    @Test
    void aSilentBmcIsOfferedNoLoginAndAnswersOnceTheFaultIsCleared() {
        chassis.faults.add(Fault.BMC_SILENT);
        SimulatedBmc sim = start(false);
        Bmc bmc = open(sim, SHORT);
        assertEquals(Kind.SILENT, fault(bmc.power()).kind());
        assertEquals(0, sim.counts().openSessions());
        chassis.faults.clear();
        assertEquals(
                TestChassis.HARDWARE.serial(),
                await(insist(bmc::inventory, 30)).hardware().serial());
    }

    @Test
    void aLostRequestIsNotCarriedOut() {
        SimulatedBmc sim = start(false);
        Bmc bmc = open(sim, PATIENT);
        await(bmc.power());
        chassis.lose(false, false, true);
        assertEquals(Kind.SILENT, fault(bmc.setPower(PowerCommand.ON)).kind());
        assertEquals(0, sim.counts().changes());
    }

    @Test
    void aRequestWhoseReplyIsLostIsCarriedOut() {
        SimulatedBmc sim = start(false);
        Bmc bmc = open(sim, PATIENT);
        await(bmc.power());
        chassis.lose(false, false, false, true);
        await(bmc.setPower(PowerCommand.ON));
        assertTrue(chassis.isOn());
        assertEquals(1, sim.counts().changes());
    }

    @Test
    void oneLossInFiveLeavesNoHoleInWhatIdentifiesAMachine() {
        var redfish = redfish(vertx, SHORT);
        var machines = new ArrayList<CompletionStage<Inventory>>();
        for (int seed = 0; seed < 40; seed++) {
            var lossy = new TestChassis();
            var random = new SplittableRandom(seed);
            lossy.loss = () -> random.nextInt(5) == 0;
            lossy.faults.add(Fault.SECURE_BOOT);
            SimulatedBmc sim = await(RedfishBmc.start(vertx, lossy, ADMIN, false, 0));
            Bmc bmc =
                    redfish.open(new BmcSpec(sim.address(), "bmc", new Trust.Insecure(), null, BmcTuning.NONE), ADMIN);
            machines.add(insist(bmc::inventory, 30));
        }
        for (var machine : machines) {
            Inventory inventory = await(machine);
            assertTrue(inventory.secureBoot());
            assertEquals(TestChassis.HARDWARE.serial(), inventory.hardware().serial());
            assertEquals(TestChassis.HARDWARE.uuid(), inventory.hardware().uuid());
            assertEquals(TestChassis.HARDWARE.macs(), inventory.hardware().macs());
        }
    }

    @Test
    void aHundredHostsComeUpWithOneLossInFiveAndNoRefusalOrFullTable() {
        var redfish = redfish(vertx, SHORT);
        var hosts = new ArrayList<CompletionStage<Counts>>();
        for (int seed = 0; seed < 100; seed++) {
            var lossy = new TestChassis();
            var random = new SplittableRandom(seed);
            lossy.loss = () -> random.nextInt(5) == 0;
            SimulatedBmc sim = await(RedfishBmc.start(vertx, lossy, ADMIN, false, 0));
            Bmc bmc =
                    redfish.open(new BmcSpec(sim.address(), "bmc", new Trust.Insecure(), null, BmcTuning.NONE), ADMIN);
            hosts.add(insist(() -> bmc.bootOnce(BootDevice.NETWORK, BootMode.UEFI), 30)
                    .thenCompose(set -> insist(() -> bmc.setPower(PowerCommand.ON), 30))
                    .thenRun(() -> assertTrue(lossy.isOn()))
                    .thenApply(on -> sim.counts()));
        }
        for (var host : hosts) {
            Counts counts = await(host);
            assertEquals(0, counts.refusedLogins());
            assertTrue(counts.openSessions() <= 2, counts.toString());
        }
    }

    /** Repeats the call after silence, as the daemon does. */
    private static <T> CompletionStage<T> insist(Supplier<CompletionStage<T>> call, int tries) {
        return call.get()
                .exceptionallyCompose(
                        error -> tries > 1 && BmcException.faultOf(error).kind() == Kind.SILENT
                                ? insist(call, tries - 1)
                                : CompletableFuture.failedStage(error));
    }
}
