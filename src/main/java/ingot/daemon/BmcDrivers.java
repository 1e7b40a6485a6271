package ingot.daemon;

import ingot.bmc.Bmc;
import ingot.bmc.ipmi.Ipmi;
import ingot.bmc.redfish.Redfish;
import ingot.fleet.BmcAddress;
import ingot.fleet.BmcSpec;
import ingot.reconcile.Ports;
import ingot.secrets.Credentials;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Picks a driver by the scheme of its address. */
final class BmcDrivers implements Ports.Drivers {
    private final Vertx vertx;
    private final BooleanSupplier maySend;
    private Duration timeout = Duration.ZERO;
    private @Nullable Redfish redfish;
    private @Nullable Ipmi ipmi;

    BmcDrivers(Vertx vertx, BooleanSupplier maySend) {
        this.vertx = vertx;
        this.maySend = maySend;
    }

    @Override
    public Bmc open(BmcSpec spec, Credentials credentials, Duration requestTimeout) {
        if (!requestTimeout.equals(timeout)) changeTo(requestTimeout);
        if (spec.address().protocol() == BmcAddress.Protocol.IPMI) {
            if (ipmi == null) ipmi = new Ipmi(vertx, timeout, maySend);
            return ipmi.open(spec, credentials);
        }
        if (redfish == null) redfish = new Redfish(vertx, timeout, maySend);
        return redfish.open(spec, credentials);
    }

    /** The whole fleet has one timeout, so only the latest is kept. */
    private void changeTo(Duration next) {
        timeout = next;
        redfish = null;
        // Its sockets are never closed, so each new timeout takes those of the first.
        if (ipmi != null) ipmi = ipmi.withTimeout(next);
    }
}
