package ingot.simulator;

import ingot.fleet.BmcAddress;
import ingot.secrets.Credentials;
import ingot.simulator.ipmi.IpmiBmc;
import ingot.simulator.redfish.RedfishBmc;
import io.vertx.core.Vertx;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;

/**
 * Runs a simulated BMC that can be stopped and then started again on the same port. A restart loses the BMC's sessions
 * and keeps its counts and its password.
 */
final class BmcPort {
    final BmcAddress address;
    final BmcAccount account;

    private final IntFunction<CompletionStage<SimulatedBmc>> start;
    private SimulatedBmc bmc;
    private SimulatedBmc.Counts earlier = new SimulatedBmc.Counts(0, 0, 0, 0);
    private boolean open = true;

    BmcPort(Vertx vertx, Chassis chassis, BmcAddress.Protocol protocol, Vendor vendor, Credentials login) {
        account = new BmcAccount(chassis, login);
        InstantSource clock = InstantSource.system();
        start = port -> switch (protocol) {
            case REDFISH -> RedfishBmc.start(vertx, chassis, vendor, account, true, port, clock);
            case REDFISH_HTTP -> RedfishBmc.start(vertx, chassis, vendor, account, false, port, clock);
            case IPMI -> IpmiBmc.start(vertx, chassis, vendor, account, port, clock);
        };
        bmc = start.apply(0).toCompletableFuture().join();
        address = bmc.address();
    }

    synchronized void setOpen(boolean wanted) {
        if (wanted == open) return;
        if (wanted) {
            SimulatedBmc.Counts soFar = counts();
            bmc = listenAgain(100).join();
            earlier = soFar;
        } else {
            bmc.close().toCompletableFuture().join();
        }
        open = wanted;
    }

    synchronized SimulatedBmc.Counts counts() {
        SimulatedBmc.Counts now = bmc.counts();
        return new SimulatedBmc.Counts(
                earlier.requests() + now.requests(),
                earlier.changes() + now.changes(),
                earlier.refusedLogins() + now.refusedLogins(),
                open ? now.openSessions() : 0);
    }

    /** A closed socket keeps its port until the event loop's next turn, so the first tries may find the port taken. */
    private CompletableFuture<SimulatedBmc> listenAgain(int tries) {
        CompletableFuture<SimulatedBmc> started = start.apply(address.port()).toCompletableFuture();
        return tries == 1
                ? started
                : started.exceptionallyComposeAsync(
                        taken -> listenAgain(tries - 1), CompletableFuture.delayedExecutor(10, TimeUnit.MILLISECONDS));
    }
}
