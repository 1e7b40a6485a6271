package ingot.bmc.ipmi;

import ingot.bmc.Bmc;
import ingot.fleet.BmcSpec;
import ingot.secrets.Credentials;
import io.vertx.core.Vertx;
import io.vertx.core.impl.VertxInternal;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Creates drivers that speak IPMI 2.0 (RMCP+). All of its drivers share a few UDP sockets. */
public final class Ipmi implements Bmc.Connector {
    /**
     * How many sockets the drivers share. Each socket's receive buffer has room for the replies of a few hundred BMCs.
     */
    private static final int SOCKETS = 8;

    private final List<SharedSocket> sharedSockets;
    private final IpmiTiming timing;
    private final AtomicInteger opened = new AtomicInteger();

    /**
     * Creates a connector.
     *
     * @param requestTimeout a packet is sent at least 16 times within this time, before the BMC counts as silent
     * @param maySend is asked just before each packet is sent or repeated; the packet is dropped if it returns false
     */
    public Ipmi(Vertx vertx, Duration requestTimeout, BooleanSupplier maySend) {
        // The public API of Vert.x offers neither a new event-loop context nor the resolver that its sockets use.
        this.sharedSockets = Stream.generate(() -> new SharedSocket((VertxInternal) vertx, maySend))
                .limit(SOCKETS)
                .toList();
        this.timing = new IpmiTiming(requestTimeout.toMillis());
    }

    private Ipmi(List<SharedSocket> sharedSockets, Duration requestTimeout) {
        this.sharedSockets = sharedSockets;
        this.timing = new IpmiTiming(requestTimeout.toMillis());
    }

    /** Returns a connector that uses the same sockets with another timeout. */
    public Ipmi withTimeout(Duration requestTimeout) {
        return new Ipmi(sharedSockets, requestTimeout);
    }

    @Override
    public Bmc open(BmcSpec spec, Credentials credentials) {
        SharedSocket sharedSocket = sharedSockets.get(Math.floorMod(opened.getAndIncrement(), SOCKETS));
        return new IpmiDriver(
                new IpmiConnection(sharedSocket, timing, spec.address(), credentials, spec.tuning()),
                spec.tuning().stopBootTimer());
    }
}
