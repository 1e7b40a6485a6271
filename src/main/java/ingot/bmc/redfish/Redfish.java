package ingot.bmc.redfish;

import ingot.bmc.Bmc;
import ingot.fleet.BmcSpec;
import ingot.secrets.Credentials;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Makes Redfish drivers. However many there are, they share two HTTP clients, which close with the last of them. */
public final class Redfish implements Bmc.Connector {
    private final Vertx vertx;
    private final RedfishTiming timing;
    private final BooleanSupplier maySend;
    private @Nullable TrustedConnections dialer;
    private int openDrivers;

    /** One request may take {@code requestTimeout}, and one call to a driver five times that plus 30 seconds. */
    public Redfish(Vertx vertx, Duration requestTimeout) {
        this(vertx, requestTimeout, () -> true);
    }

    /** {@code maySend} is asked just before each request leaves, a repeated one too. */
    public Redfish(Vertx vertx, Duration requestTimeout, BooleanSupplier maySend) {
        this(vertx, RedfishTiming.of(requestTimeout), maySend);
    }

    Redfish(Vertx vertx, RedfishTiming timing, BooleanSupplier maySend) {
        this.vertx = vertx;
        this.timing = timing;
        this.maySend = maySend;
    }

    @Override
    public synchronized Bmc open(BmcSpec spec, Credentials credentials) {
        if (dialer == null) dialer = new TrustedConnections(vertx, timing.connect(), maySend);
        var wire = new RedfishHttp(vertx, dialer, spec, timing);
        openDrivers++;
        return new RedfishDriver(vertx.getOrCreateContext(), wire, spec, credentials, timing, this::release);
    }

    private synchronized void release() {
        if (--openDrivers > 0 || dialer == null) return;
        dialer.close();
        dialer = null;
    }
}
