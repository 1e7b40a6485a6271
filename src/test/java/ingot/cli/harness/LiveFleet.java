package ingot.cli.harness;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.boot.BootSettings;
import ingot.boot.DhcpMode;
import ingot.boot.harness.Waits;
import ingot.daemon.Api;
import ingot.daemon.DaemonSettings;
import ingot.daemon.DirectEvents;
import ingot.daemon.Provisioner;
import ingot.fleet.BmcAddress.Protocol;
import ingot.git.Changes;
import ingot.git.GitSettings;
import ingot.git.checkout.WorkTree;
import ingot.reconcile.Listener;
import ingot.reconcile.Meter;
import ingot.simulator.FreePorts;
import ingot.simulator.Rack;
import ingot.simulator.RackPlan;
import ingot.status.Phase;
import ingot.status.Transition;
import ingot.status.host.HostRecord;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.impl.HttpServerRequestInternal;
import io.vertx.core.http.impl.HttpServerRequestWrapper;
import io.vertx.core.net.SocketAddress;
import io.vertx.ext.web.Router;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A small simulated rack, a daemon that can be stopped and started, and a person's clone. */
public final class LiveFleet implements AutoCloseable, Listener {
    public final Rack rack;
    public final Path dir;
    public final Path data;
    public final WorkTree clone;
    public final String server;

    public DaemonSettings.Guards guards = DaemonSettings.Guards.NONE;
    public Duration poll = Duration.ofMillis(100);

    /** The address from which the daemon believes that connections to its API come. */
    public volatile String peer = "127.0.0.1";

    private final Path root;
    private final @Nullable String statusBranch;
    private final int port = FreePorts.inARow(5);
    private final List<Throwable> errors = new CopyOnWriteArrayList<>();
    private @Nullable Vertx vertx;
    private @Nullable Provisioner daemon;

    /** Starts a rack of that many hosts with IPMI, and declares them. */
    public LiveFleet(Path root, int hosts, @Nullable String statusBranch, String... policy) throws IOException {
        this(root, RackPlan.of(hosts).withProtocols(Protocol.IPMI), statusBranch);
        declare(policy);
    }

    /** Starts the rack, and declares nothing yet. */
    public LiveFleet(Path root, RackPlan plan) throws IOException {
        this(root, plan, null);
    }

    private LiveFleet(Path root, RackPlan plan, @Nullable String statusBranch) throws IOException {
        this.root = root;
        this.statusBranch = statusBranch;
        rack = Rack.start(root.resolve("rack"), plan);
        rack.connect(port + 2, port + 3);
        server = "http://127.0.0.1:" + (port + 4);
        dir = root.resolve("fleet");
        clone = WorkTree.create(dir, root.resolve("origin.git"));
        data = root.resolve("data");
    }

    public void declare(String... policy) {
        push(rack.repository(policy));
    }

    public void start() {
        var git = new GitSettings(
                root.resolve("origin.git").toString(),
                data.resolve("git"),
                null,
                ".",
                statusBranch,
                null,
                "ingot",
                null,
                null,
                null,
                Duration.ofMinutes(1));
        var settings = new DaemonSettings(
                git,
                data,
                data.resolve("key"),
                rack.secretsDir(),
                poll,
                false,
                new DaemonSettings.Address("127.0.0.1", port + 4),
                new BootSettings(
                        "127.0.0.1",
                        port,
                        DhcpMode.SERVER,
                        null,
                        rack.bootFiles(),
                        port + 2,
                        port + 3,
                        BootSettings.TFTP_BLOCK_SIZE,
                        null),
                null,
                guards,
                null);
        vertx = Vertx.vertx();
        daemon = DirectEvents.startProvisioner(settings, vertx, this, Meter.NONE);
        Router router = Router.router(vertx);
        Api.mount(router, daemon);
        vertx.createHttpServer()
                .requestHandler(request -> router.handle(fromPeer(request)))
                .listen(port + 4, "127.0.0.1")
                .toCompletionStage()
                .toCompletableFuture()
                .join();
    }

    private HttpServerRequest fromPeer(HttpServerRequest request) {
        InvocationHandler disguise =
                (proxy, method, arguments) -> method.getName().equals("remoteAddress")
                        ? SocketAddress.inetSocketAddress(1024, peer)
                        : method.invoke(request.connection(), arguments);
        return new HttpServerRequestWrapper((HttpServerRequestInternal) request) {
            @Override
            public HttpConnection connection() {
                return (HttpConnection) Proxy.newProxyInstance(
                        getClass().getClassLoader(), new Class<?>[] {HttpConnection.class}, disguise);
            }
        };
    }

    public void stop() {
        if (daemon == null) return;
        daemon.close();
        vertx.close().toCompletionStage().toCompletableFuture().join();
        daemon = null;
    }

    /** Commits and pushes the files, and returns the commit's id. */
    public String push(Map<String, String> files) {
        clone.commit(new Changes(files, Set.of()), "Change the fleet");
        clone.push("main");
        return clone.head().commit();
    }

    public void pull() {
        clone.fetch();
        clone.fastForward();
    }

    public Provisioner provisioner() {
        return requireNonNull(daemon);
    }

    public HostRecord record(String host) {
        return provisioner().engine().view().hosts().getOrDefault(host, HostRecord.NEW);
    }

    public void await(String host, Phase phase) {
        Waits.until(host + " is " + phase, () -> record(host).phase() == phase);
    }

    /** Returns the arguments, followed by the flags that lead to this daemon. */
    public String[] withFlags(String... arguments) {
        String token = data.resolve("api-token").toString();
        return Stream.concat(Stream.of(arguments), Stream.of("--server", server, "--token-file", token))
                .toArray(String[]::new);
    }

    public Run ask(String... arguments) {
        return Run.ingot((Object[]) withFlags(arguments));
    }

    public Run watch(Object... more) {
        return Run.ingot(Stream.concat(Stream.of("watch", dir, "--poll", "50ms", "--timeout", "90s"), Stream.of(more))
                .toArray());
    }

    @Override
    public void transition(Transition transition) {}

    @Override
    public void timeline(String host, String event) {}

    @Override
    public void installerOutput(String host, String text) {}

    @Override
    public void notice(String message) {}

    @Override
    public void halted(String why) {
        errors.add(new AssertionError(why));
    }

    @Override
    public void error(String what, Throwable error) {
        errors.add(error);
    }

    @Override
    public void close() {
        stop();
        clone.close();
        rack.close();
        assertEquals(List.of(), errors);
    }
}
