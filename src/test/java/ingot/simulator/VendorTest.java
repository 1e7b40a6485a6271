package ingot.simulator;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.bmc.Bmc;
import ingot.bmc.Bmc.BootDevice;
import ingot.bmc.Bmc.PowerCommand;
import ingot.bmc.ipmi.Ipmi;
import ingot.bmc.redfish.OnVertx;
import ingot.fleet.BmcSpec;
import ingot.fleet.BmcSpec.Trust;
import ingot.fleet.BmcTuning;
import ingot.fleet.BootMode;
import ingot.secrets.Credentials;
import ingot.simulator.ipmi.IpmiBmc;
import ingot.simulator.redfish.RedfishBmc;
import ingot.status.Power;
import ingot.status.report.BmcFault.Kind;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tests the drivers against the quirks of each simulated vendor. */
class VendorTest extends OnVertx {
    private static final Duration TIMEOUT = Duration.ofSeconds(2);

    private final TestChassis chassis = new TestChassis();
    private volatile Instant now = Instant.parse("2026-01-01T00:00:00Z");

    private SimulatedBmc start(Vendor vendor) {
        return await(
                vendor.systemId.isEmpty()
                        ? IpmiBmc.start(vertx, chassis, vendor, ADMIN, 0, () -> now)
                        : RedfishBmc.start(vertx, chassis, vendor, ADMIN, false, 0, () -> now));
    }

    private Bmc open(SimulatedBmc sim, Credentials login, BmcTuning tuning) {
        var spec = new BmcSpec(sim.address(), "bmc", new Trust.Insecure(), null, tuning);
        return sim.address().systemPath().isEmpty()
                ? new Ipmi(vertx, TIMEOUT, () -> true).open(spec, login)
                : redfish(vertx, TIMEOUT).open(spec, login);
    }

    private Bmc open(SimulatedBmc sim) {
        return open(sim, ADMIN, BmcTuning.NONE);
    }

    /** Makes the call, twice if the BMC is busy at first. A Redfish driver leaves it to its caller to try again. */
    private static void change(boolean busyAtFirst, Supplier<CompletionStage<?>> call) {
        if (busyAtFirst) assertEquals(Kind.BUSY, fault(call.get()).kind());
        await(call.get());
    }

    @ParameterizedTest
    @EnumSource
    void bootsWhatWasAskedForAndLeavesNoSession(Vendor vendor) {
        SimulatedBmc sim = start(vendor);
        Bmc bmc = open(sim);
        assertEquals(
                TestChassis.HARDWARE.uuid(), await(bmc.inventory()).hardware().uuid());
        change(vendor == Vendor.IDRAC, () -> bmc.bootOnce(BootDevice.DISK, BootMode.UEFI));
        assertEquals(new Chassis.BootOverride(BootDevice.DISK, BootMode.UEFI), chassis.bootOverride());
        if (vendor.hasMedia()) {
            await(bmc.insertMedia(URI.create("http://192.0.2.1/first.iso")));
            await(bmc.insertMedia(URI.create("http://192.0.2.1/second.iso")));
            change(vendor == Vendor.IDRAC, () -> bmc.bootOnce(BootDevice.CD, BootMode.UEFI));
            assertEquals(new Chassis.BootOverride(BootDevice.CD, BootMode.UEFI), chassis.bootOverride());
        }
        change(vendor == Vendor.IDRAC, () -> bmc.setPower(PowerCommand.ON));
        assertTrue(chassis.isOn());
        assertEquals(vendor == Vendor.ILO || vendor == Vendor.OPENBMC ? Power.UNKNOWN : Power.ON, await(bmc.power()));
        await(bmc.ejectMedia(".iso"));
        await(bmc.close());
        assertEquals(0, sim.counts().openSessions());
    }

    @Test
    void anIdracHasEightSessionsAndTheNinthWaits() {
        SimulatedBmc sim = start(Vendor.IDRAC);
        for (int i = 0; i < 8; i++) await(open(sim).power());
        assertEquals(Kind.BUSY, fault(open(sim).power()).kind());
    }

    @Test
    void anOpenBmcLocksItsAccountAndEachTryBeginsTheLockAnew() {
        SimulatedBmc sim = start(Vendor.OPENBMC);
        Bmc wrong = open(sim, new Credentials("admin", "wrong"), BmcTuning.NONE);
        for (int i = 0; i < 5; i++) fault(wrong.power());
        Bmc right = open(sim);
        for (int i = 0; i < 2; i++) {
            now = now.plus(Duration.ofMinutes(4));
            assertEquals(Kind.LOGIN_REFUSED, fault(right.power()).kind());
        }
        now = now.plus(Duration.ofMinutes(5));
        assertEquals(Power.OFF, await(right.power()));
    }

    @Test
    void bootFlagsLapseUnlessTheirTimerIsStopped() {
        SimulatedBmc sim = start(Vendor.SUPERMICRO_IPMI);
        assertNull(overrideAfterTwoMinutes(open(sim, ADMIN, new BmcTuning(null, Duration.ZERO, false, null, false))));
        assertEquals(new Chassis.BootOverride(BootDevice.NETWORK, BootMode.UEFI), overrideAfterTwoMinutes(open(sim)));
    }

    private Chassis.BootOverride overrideAfterTwoMinutes(Bmc bmc) {
        await(bmc.bootOnce(BootDevice.NETWORK, BootMode.UEFI));
        // The clock moves in steps, so that the session stays alive.
        for (int i = 0; i < 3; i++) {
            now = now.plusSeconds(40);
            await(bmc.power());
        }
        return chassis.bootOverride();
    }
}
