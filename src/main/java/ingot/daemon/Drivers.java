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
import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** Picks a driver by the scheme of its address. */
final class Drivers implements Ports.Drivers {
    private final Vertx vertx;
    private final BooleanSupplier maySend;
    private final Map<Duration, Bmc.Connector> redfish = new HashMap<>();
    private final Map<Duration, Ipmi> ipmi = new HashMap<>();

    Drivers(Vertx vertx, BooleanSupplier maySend) {
        this.vertx = vertx;
        this.maySend = maySend;
    }

    @Override
    public Bmc open(BmcSpec spec, Credentials credentials, Duration requestTimeout) {
        Bmc.Connector connector = spec.address().protocol() == BmcAddress.Protocol.IPMI
                ? ipmi.computeIfAbsent(requestTimeout, this::newIpmi)
                : redfish.computeIfAbsent(requestTimeout, timeout -> new Redfish(vertx, timeout, maySend));
        return connector.open(spec, credentials);
    }

    /** Its sockets are never closed, so each new timeout takes those of the first. */
    private Ipmi newIpmi(Duration timeout) {
        return ipmi.isEmpty()
                ? new Ipmi(vertx, timeout, maySend)
                : ipmi.values().iterator().next().withTimeout(timeout);
    }
}
