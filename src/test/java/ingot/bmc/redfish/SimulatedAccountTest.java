package ingot.bmc.redfish;

import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.bmc.Bmc;
import ingot.bmc.PasswordRefusals;
import ingot.fleet.BmcSpec;
import ingot.fleet.BmcTuning;
import ingot.secrets.Credentials;
import ingot.simulator.BmcAccount;
import ingot.simulator.Fault;
import ingot.simulator.SimulatedBmc;
import ingot.simulator.TestChassis;
import ingot.simulator.Vendor;
import ingot.simulator.redfish.RedfishBmc;
import ingot.status.Power;
import ingot.status.report.BmcFault;
import ingot.status.report.BmcFault.Kind;
import ingot.status.report.Greeting;
import java.time.Duration;
import java.time.InstantSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tests the Redfish driver against the accounts of the simulated BMCs. */
class SimulatedAccountTest extends OnVertx {
    private static final Credentials NEW = new Credentials("admin", "Zq7-x9Kv-2031-Jy-long");

    private final TestChassis chassis = new TestChassis();

    private SimulatedBmc start(Vendor vendor, Fault... faults) {
        for (Fault fault : faults) chassis.faults.add(fault);
        return await(RedfishBmc.start(vertx, chassis, vendor, ADMIN, false, 0, InstantSource.system()));
    }

    private Bmc driver(SimulatedBmc sim, Credentials login) {
        var timing = new RedfishTiming(PATIENT, PATIENT, Duration.ofMillis(1), InstantSource.system());
        var spec = new BmcSpec(sim.address(), "bmc", new BmcSpec.Trust.SystemStore(), null, BmcTuning.NONE);
        return new Redfish(vertx, timing, () -> true).open(spec, login);
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = ".*_IPMI")
    void meetsTheDemandOfANewBmcAndChangesThePasswordAgain(Vendor vendor) {
        SimulatedBmc sim = start(vendor, Fault.PASSWORD_CHANGE_REQUIRED, Fault.PASSWORD_RULE);
        Bmc factory = driver(sim, ADMIN);
        assertEquals(new Greeting(null, true), await(factory.greet()));
        assertEquals(Kind.PASSWORD_EXPIRED, fault(factory.inventory()).kind());
        await(factory.changePassword(NEW.password()));
        await(factory.close());

        Bmc site = driver(sim, NEW);
        assertEquals(Power.OFF, await(site.power()));
        await(site.changePassword("Third-time-3"));
        await(site.close());
        assertEquals("Third-time-3", sim.account().credentials().password());
        assertEquals(new SimulatedBmc.Counts(sim.counts().requests(), 0, 0, 0), sim.counts());
    }

    @Test
    void reportsTheRule() {
        SimulatedBmc sim = start(Vendor.PLAIN, Fault.PASSWORD_RULE);
        assertEquals(
                new BmcFault(
                        Kind.PASSWORD_REFUSED,
                        "The BMC refused the new password: PropertyValueFormatError \"The value '[hidden]' does not"
                                + " suit the property Password. " + BmcAccount.RULE
                                + "\". It takes 8 to 64 characters."),
                fault(driver(sim, ADMIN).changePassword("weak")));
        assertEquals(ADMIN, sim.account().credentials());
        assertEquals(0, sim.counts().refusedLogins());
    }

    @Test
    void reportsALackOfTheRight() {
        SimulatedBmc sim = start(Vendor.PLAIN, Fault.PASSWORD_CHANGE_FORBIDDEN);
        assertEquals(
                PasswordRefusals.forbidden().fault(), fault(driver(sim, ADMIN).changePassword(NEW.password())));
    }

    @Test
    void undoesAChangeThatTheBmcShortened() {
        SimulatedBmc sim = start(Vendor.LENOVO, Fault.PASSWORD_TRUNCATED);
        assertEquals(
                PasswordRefusals.unusable(true).fault(),
                fault(driver(sim, ADMIN).changePassword(NEW.password())));
        assertEquals(ADMIN, sim.account().credentials());
        assertEquals(1, sim.counts().refusedLogins());
    }
}
