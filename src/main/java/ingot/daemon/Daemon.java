package ingot.daemon;

import static java.util.Objects.requireNonNull;

import ingot.cluster.kube.LeaseAccess;
import ingot.metrics.FleetMetrics;
import ingot.status.Text;
import ingot.status.Transition;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.QuarkusApplication;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.vertx.http.HttpServer;
import io.vertx.core.Vertx;
import io.vertx.ext.web.Router;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.jspecify.annotations.Nullable;

/** The process: Quarkus around a {@link Provisioner}. */
@Singleton
public final class Daemon implements QuarkusApplication {
    /** What the command that runs the daemon adds to it. */
    public interface Companion {
        /** Runs once everything listens. The daemon stops with the status that it gives, or runs on if it gives none. */
        @Nullable
        Integer started(Provisioner provisioner, Settings.Address listening);

        /** Runs last of all, however the daemon ended. */
        default void stopped() {}
    }

    private record Launch(Settings settings, @Nullable LeaseAccess lease, DataDirectory data, Companion companion) {}

    // Quarkus makes this class, and has no way to hand it an object.
    private static volatile @Nullable Launch launch;

    private final Vertx vertx;
    private final Router router;
    private final HttpServer server;
    private final MeterRegistry registry;
    private final News news;
    private volatile @Nullable Provisioner provisioner;
    private volatile @Nullable FleetMetrics metrics;
    private @Nullable Replica replica;
    private volatile boolean stopped;

    Daemon(Vertx vertx, Router router, HttpServer server, MeterRegistry registry, News news) {
        this.vertx = vertx;
        this.router = router;
        this.server = server;
        this.registry = registry;
        this.news = news;
    }

    /**
     * Runs until a signal or a failure, and then ends the process.
     *
     * @throws StartException if the data directory, or the way to the Lease, can't be used
     */
    public static void serve(Settings settings, Companion companion) {
        LeaseAccess lease = settings.lease() == null ? null : Replica.access(settings.lease());
        launch = new Launch(settings, lease, DataDirectory.open(settings), companion);
        System.setProperty("quarkus.http.host", settings.listen().host());
        System.setProperty("quarkus.http.port", String.valueOf(settings.listen().port()));
        // The JVM would end with 143 after SIGTERM, which service managers take for a failure.
        CompletableFuture<Integer> ended = new CompletableFuture<>();
        Runtime.getRuntime()
                .addShutdownHook(new Thread(() -> Runtime.getRuntime()
                        .halt(ended.completeOnTimeout(1, 30, TimeUnit.SECONDS).join())));
        Quarkus.run(Daemon.class, (status, error) -> {
            companion.stopped();
            ended.complete(status);
            System.exit(status);
        });
    }

    @Override
    public int run(String... args) {
        Launch given = requireNonNull(launch);
        Gauge.builder("ingot.leader", () -> provisioner == null ? 0 : 1)
                .description("1 on the daemon that acts, and 0 on a standby.")
                .register(registry);
        if (given.lease() != null) {
            standBy(given, given.lease());
        } else {
            Provisioner started = lead(given, () -> true);
            if (started == null) return 1;
            Integer status = given.companion().started(started, announce(given));
            if (status != null) return status;
        }
        Quarkus.waitForExit();
        return 0;
    }

    private synchronized void standBy(Launch given, LeaseAccess access) {
        replica = new Replica(requireNonNull(given.settings().lease()), access, router, news, tenure -> {
            if (lead(given, tenure) == null && !stopped) Quarkus.asyncExit(1);
        });
        announce(given);
        replica.start();
    }

    /** Absent if it could not start. */
    private synchronized @Nullable Provisioner lead(Launch given, BooleanSupplier tenure) {
        if (stopped) return null;
        Provisioner started;
        try {
            started = Provisioner.start(given.settings(), given.data(), vertx, news, tenure);
        } catch (StartException e) {
            System.err.println(Text.plain(String.valueOf(e.getMessage())));
            return null;
        }
        provisioner = started;
        metrics = new FleetMetrics(registry, started.engine()::view);
        Api.mount(router, started);
        return started;
    }

    private Settings.Address announce(Launch given) {
        var listening = new Settings.Address(given.settings().listen().host(), server.getPort());
        news.notice("Listening on http://" + listening + ".");
        return listening;
    }

    @Incoming(News.TRANSITIONS)
    void count(Transition transition) {
        FleetMetrics counters = metrics;
        if (counters != null) counters.count(transition);
    }

    /** This comes before Vert.x is closed, which the logouts need. */
    synchronized void stop(@Observes ShutdownEvent event) {
        stopped = true;
        if (provisioner != null) provisioner.close();
        // Last, so that the next leader finds the last push.
        if (replica != null) replica.close();
    }
}
