package ingot.bmc.redfish;

import static ingot.bmc.redfish.FakeBmc.SYSTEM;

import ingot.bmc.Bmc;
import ingot.fleet.BmcSpec;
import ingot.fleet.BmcSpec.Trust;
import ingot.fleet.BmcTuning;
import ingot.status.report.BmcFault;
import ingot.status.report.BmcFault.Kind;
import java.time.Duration;
import java.time.Instant;

/**
 * Gives each test a {@link FakeBmc} and a driver for it. The driver hardly pauses, and its clock moves only when the
 * test moves it.
 */
abstract class OnFake extends OnVertx {
    volatile Instant now = Instant.parse("2026-01-01T00:00:00Z");
    final FakeBmc fake = new FakeBmc(vertx);
    final Bmc bmc = driver(SYSTEM, PATIENT);

    final Bmc driver(String systemPath, Duration timeout) {
        var timing = new RedfishTiming(timeout, Duration.ofMinutes(5), Duration.ofMillis(1), () -> now);
        return new Redfish(vertx, timing, () -> true)
                .open(
                        new BmcSpec(fake.address(systemPath), "bmc", new Trust.SystemStore(), null, BmcTuning.NONE),
                        ADMIN);
    }

    static BmcFault rejected(String detail) {
        return new BmcFault(Kind.REJECTED, detail);
    }
}
