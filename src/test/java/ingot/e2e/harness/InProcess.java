package ingot.e2e.harness;

import ingot.daemon.DaemonSettings;
import ingot.daemon.DirectEvents;
import ingot.daemon.Provisioner;
import ingot.daemon.StartException;
import ingot.metrics.HostSeries;
import ingot.metrics.Served;
import ingot.reconcile.Listener;
import ingot.status.FleetView;
import ingot.status.Transition;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.datagram.DatagramSocket;
import io.vertx.core.dns.AddressResolverOptions;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;

/** The daemon in this JVM, without its admin port. Its name server is on loopback, and knows no name. */
public final class InProcess implements Running, Listener {
    private static final int NO_SUCH_NAME = 0x8183;

    private final Queue<String> log = new ConcurrentLinkedQueue<>();
    private final Vertx nameServer = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
    private final Served served = new Served(this::view, HostSeries.ALL);
    private final Vertx vertx;
    private final Provisioner provisioner;
    private volatile boolean killed;
    private boolean closed;

    InProcess(DaemonSettings settings) {
        DatagramSocket dns = nameServer.createDatagramSocket();
        dns.handler(query -> dns.send(
                query.data().copy().setUnsignedShort(2, NO_SUCH_NAME),
                query.sender().port(),
                query.sender().host()));
        dns.listen(0, "127.0.0.1").toCompletionStage().toCompletableFuture().join();
        vertx = Vertx.vertx(new VertxOptions()
                .setEventLoopPoolSize(2)
                .setMaxEventLoopExecuteTime(TimeUnit.MINUTES.toNanos(1))
                .setAddressResolverOptions(new AddressResolverOptions()
                        .setHostsValue(Buffer.buffer(FixedBmcAddresses.HOSTS_FILE))
                        .addServer("127.0.0.1:" + dns.localAddress().port())));
        try {
            provisioner = DirectEvents.startProvisioner(settings, vertx, this, served.engine, () -> !killed);
        } catch (StartException e) {
            closeVertx();
            throw e;
        }
    }

    public Provisioner provisioner() {
        return provisioner;
    }

    /** What its API would give. */
    public FleetView view() {
        return provisioner.engine().view();
    }

    /** What its /metrics would give. */
    public Served metrics() {
        return served;
    }

    @Override
    public List<String> log() {
        return List.copyOf(log);
    }

    @Override
    public void transition(Transition transition) {
        served.transitions.count(transition);
        notice(transition.host() + ": " + transition.describe());
    }

    @Override
    public void timeline(String host, String event) {}

    @Override
    public void installerOutput(String host, String text) {}

    @Override
    public void notice(String message) {
        log.add(Instant.now() + " " + message);
    }

    @Override
    public void halted(String why) {
        notice(why);
    }

    @Override
    public void error(String what, Throwable error) {
        notice(Site.BUG + ", in " + what + ": " + error + " at " + Arrays.toString(error.getStackTrace()));
    }

    /** Ends the daemon as SIGKILL would: it decides nothing more, logs out of no BMC, and begins no further push. */
    public void kill() {
        killed = true;
        close();
    }

    @Override
    public void close() {
        if (closed) return;
        closed = true;
        if (killed) DirectEvents.abandon(provisioner);
        else provisioner.close();
        closeVertx();
    }

    private void closeVertx() {
        for (Vertx each : List.of(vertx, nameServer))
            each.close().toCompletionStage().toCompletableFuture().join();
    }
}
