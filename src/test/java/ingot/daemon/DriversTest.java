package ingot.daemon;

import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.bmc.Bmc;
import ingot.fleet.BmcAddress;
import ingot.fleet.BmcSpec;
import ingot.fleet.BmcTuning;
import ingot.harness.Retained;
import ingot.secrets.Credentials;
import ingot.secrets.DirectorySecrets;
import ingot.secrets.Secrets;
import ingot.simulator.Rack;
import ingot.simulator.RackPlan;
import ingot.simulator.SimulatedHost;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DriversTest {
    @ParameterizedTest
    @EnumSource(names = {"REDFISH_HTTP", "IPMI"})
    void nothingReachesABmcOnceTheLeaseIsLost(BmcAddress.Protocol protocol, @TempDir Path dir) throws IOException {
        Vertx vertx = Vertx.vertx();
        try (Rack rack = Rack.start(dir, RackPlan.of(1).withProtocols(protocol))) {
            SimulatedHost host = rack.hosts().get(0);
            var secret = (Secrets.Lookup.Found) new DirectorySecrets(rack.secretsDir()).credentials(host.secretName());
            var held = new AtomicBoolean(true);
            var refusals = new AtomicInteger();
            var triedAgain = new CompletableFuture<Boolean>();
            Bmc bmc = new BmcDrivers(vertx, () -> {
                        if (!held.get() && refusals.incrementAndGet() == 2) triedAgain.complete(true);
                        return held.get();
                    })
                    .open(
                            new BmcSpec(
                                    host.bmcAddress(),
                                    host.secretName(),
                                    new BmcSpec.Trust.Insecure(),
                                    null,
                                    BmcTuning.NONE),
                            secret.credentials(),
                            Duration.ofMinutes(1));
            bmc.power().toCompletableFuture().join();
            SimulatedHost.Counts before = host.counts();

            held.set(false);
            bmc.setPower(Bmc.PowerCommand.ON).whenComplete((done, error) -> triedAgain.complete(false));

            assertEquals(true, triedAgain.join());
            assertEquals(before, host.counts());
        } finally {
            vertx.close().toCompletionStage().toCompletableFuture().join();
        }
    }

    @Test
    void aChangeOfTheTimeoutTakesNoFurtherSockets() {
        Vertx vertx = Vertx.vertx();
        try {
            var drivers = new BmcDrivers(vertx, () -> true);
            var spec = new BmcSpec(
                    new BmcAddress(BmcAddress.Protocol.IPMI, "127.0.0.1", 623, ""),
                    "bmc",
                    new BmcSpec.Trust.Insecure(),
                    null,
                    BmcTuning.NONE);
            // Opening a driver sends nothing.
            drivers.open(spec, new Credentials("admin", "word"), Duration.ofSeconds(1));
            int lanes = Retained.by(drivers).get("SharedSocket");
            drivers.open(spec, new Credentials("admin", "word"), Duration.ofSeconds(2));
            assertEquals(lanes, Retained.by(drivers).get("SharedSocket"));
        } finally {
            vertx.close().toCompletionStage().toCompletableFuture().join();
        }
    }
}
