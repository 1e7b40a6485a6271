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

/** Opens the Redfish or the IPMI driver for a BMC, according to the scheme of its address. */
public final class BmcDrivers implements Ports.Drivers {
    private final Vertx vertx;
    private final BooleanSupplier maySend;
    private final ConsoleLogins consoleLogins = new ConsoleLogins(System::nanoTime);
    private Duration timeout = Duration.ZERO;
    private @Nullable Redfish redfish;
    private @Nullable Ipmi ipmi;

    public BmcDrivers(Vertx vertx, BooleanSupplier maySend) {
        this.vertx = vertx;
        this.maySend = maySend;
    }

    @Override
    public Bmc open(BmcSpec spec, Credentials credentials, Duration requestTimeout) {
        if (!requestTimeout.equals(timeout)) changeTo(requestTimeout);
        Bmc driver = driver(spec, credentials);
        BmcAddress console = spec.tuning().console();
        if (console == null) return driver;
        Bmc forConsole = driver(new BmcSpec(console, spec.credentials(), spec.tls(), null, spec.tuning()), credentials);
        return new BmcWithConsole(driver, forConsole, consoleLogins.of(console, credentials));
    }

    private Bmc driver(BmcSpec spec, Credentials credentials) {
        if (spec.address().protocol() == BmcAddress.Protocol.IPMI) {
            if (ipmi == null) ipmi = new Ipmi(vertx, timeout, maySend);
            return ipmi.open(spec, credentials);
        }
        if (redfish == null) redfish = new Redfish(vertx, timeout, maySend);
        return redfish.open(spec, credentials);
    }

    /** Switches to a new timeout. The whole fleet has one timeout, so only the drivers for the latest are kept. */
    private void changeTo(Duration next) {
        timeout = next;
        redfish = null;
        // The IPMI driver never closes its sockets, so the driver for a new timeout reuses those of the first.
        if (ipmi != null) ipmi = ipmi.withTimeout(next);
    }
}
