package ingot.bmc.redfish;

import ingot.bmc.Bmc;
import ingot.bmc.BmcException;
import ingot.fleet.BmcSpec;
import ingot.secrets.Credentials;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Creates Redfish drivers. All of its drivers share their HTTP clients, which close when the last driver closes. */
public final class Redfish implements Bmc.Connector {
    private final Vertx vertx;
    private final RedfishTiming timing;
    private final BooleanSupplier maySend;
    private @Nullable TrustedConnections connections;
    private int openDrivers;

    /**
     * Creates a connector.
     *
     * @param requestTimeout the limit for one request; a whole call to a driver may take five times that plus 30
     *     seconds
     * @param maySend is asked just before each request is sent or repeated; the request is dropped if it returns false
     */
    public Redfish(Vertx vertx, Duration requestTimeout, BooleanSupplier maySend) {
        this(vertx, RedfishTiming.of(requestTimeout), maySend);
    }

    Redfish(Vertx vertx, RedfishTiming timing, BooleanSupplier maySend) {
        this.vertx = vertx;
        this.timing = timing;
        this.maySend = maySend;
    }

    @Override
    public Bmc open(BmcSpec spec, Credentials credentials) {
        return driver(spec, credentials);
    }

    /**
     * Returns what the BMC serves as JSON, with serials, addresses and secrets replaced. This method blocks, and changes
     * nothing at the BMC.
     *
     * @throws CompletionException with a {@link BmcException} as its cause, if the BMC can't be read
     */
    public String record(BmcSpec spec, Credentials credentials) {
        RedfishDriver driver = driver(spec, credentials);
        try {
            List<String> known = List.of(spec.address().host(), credentials.username(), credentials.password());
            return Redaction.of(BmcRecording.of(driver::read), known).toPrettyString() + "\n";
        } finally {
            driver.close().toCompletableFuture().join();
        }
    }

    private synchronized RedfishDriver driver(BmcSpec spec, Credentials credentials) {
        if (connections == null) connections = new TrustedConnections(vertx, timing.connect(), maySend);
        var http = new RedfishHttp(vertx, connections, spec, timing);
        openDrivers++;
        return new RedfishDriver(vertx.getOrCreateContext(), http, spec, credentials, timing, this::release);
    }

    private synchronized void release() {
        if (--openDrivers > 0 || connections == null) return;
        connections.close();
        connections = null;
    }
}
