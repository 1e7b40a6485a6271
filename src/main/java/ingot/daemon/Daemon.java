package ingot.daemon;

import static java.util.Objects.requireNonNull;

import ingot.boot.http.PipeliningGuard;
import ingot.cluster.kube.LeaseAccess;
import ingot.metrics.EngineMetrics;
import ingot.metrics.FleetMetrics;
import ingot.metrics.LeaderGauge;
import ingot.metrics.TransitionMetrics;
import ingot.status.Text;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheus.PrometheusMeterRegistry;
import io.prometheus.client.CollectorRegistry;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.QuarkusApplication;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.vertx.http.HttpServer;
import io.smallrye.common.annotation.NonBlocking;
import io.vertx.core.Vertx;
import io.vertx.ext.web.Router;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.jspecify.annotations.Nullable;

/** The daemon's process: a Quarkus application that runs a {@link Provisioner}. */
@Singleton
public final class Daemon implements QuarkusApplication {
    /** The hooks through which a command, such as {@code ingot demo}, runs its own code beside the daemon. */
    public interface Companion {
        /**
         * Runs once every port listens. Returns the exit status with which the daemon must stop, or null to let it run
         * on.
         */
        @Nullable
        Integer started(Provisioner provisioner, DaemonSettings.Address listening);

        /** Runs last of all, however the daemon ended. */
        default void stopped() {}
    }

    private record Launch(
            DaemonSettings settings,
            Telemetry telemetry,
            @Nullable LeaseAccess lease,
            DataDirectory data,
            Companion companion) {}

    // Quarkus creates this class, and offers no way to pass it an object.
    private static volatile @Nullable Launch launch;

    private final Vertx vertx;
    private final Router router;
    private final HttpServer server;
    private final MeterRegistry registry;
    private final CollectorRegistry collectors;
    private final DaemonEvents events;
    private volatile @Nullable Provisioner provisioner;
    private volatile @Nullable TransitionMetrics metrics;
    private @Nullable Replica replica;
    private volatile boolean stopped;

    @SuppressWarnings("deprecation") // Quarkus serves /metrics from this deprecated registry.
    Daemon(
            Vertx vertx,
            Router router,
            HttpServer server,
            MeterRegistry registry,
            PrometheusMeterRegistry served,
            DaemonEvents events) {
        this.vertx = vertx;
        this.router = router;
        this.server = server;
        this.registry = registry;
        this.collectors = served.getPrometheusRegistry();
        this.events = events;
    }

    /**
     * Runs the daemon until a signal or a failure, and then ends the process.
     *
     * @throws StartException if the data directory, or the credentials for the Lease, can't be used
     */
    public static void serve(DaemonSettings settings, Telemetry telemetry, Companion companion) {
        LeaseAccess lease = settings.lease() == null ? null : Replica.access(settings.lease());
        launch = new Launch(settings, telemetry, lease, DataDirectory.open(settings), companion);
        System.setProperty("quarkus.http.host", settings.listen().host());
        System.setProperty("quarkus.http.port", String.valueOf(settings.listen().port()));
        System.setProperty(
                "quarkus.log.console.json.enabled", String.valueOf(telemetry.logFormat() == Telemetry.LogFormat.JSON));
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
        router.route().order(Integer.MIN_VALUE).handler(request -> {
            PipeliningGuard.limit(request.request().connection());
            request.next();
        });
        LeaderGauge.register(registry, () -> provisioner != null);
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
        replica = new Replica(requireNonNull(given.settings().lease()), access, router, events, tenure -> {
            if (lead(given, tenure) == null && !stopped) Quarkus.asyncExit(1);
        });
        announce(given);
        replica.start();
    }

    /** Starts the provisioner and its routes. Returns the provisioner, or null if it could not start. */
    private synchronized @Nullable Provisioner lead(Launch given, BooleanSupplier tenure) {
        if (stopped) return null;
        metrics = new TransitionMetrics(registry);
        Provisioner started;
        try {
            started = Provisioner.start(
                    given.settings(), given.data(), vertx, events, new EngineMetrics(registry), tenure);
        } catch (StartException e) {
            System.err.println(Text.plain(String.valueOf(e.getMessage())));
            return null;
        }
        provisioner = started;
        collectors.register(
                new FleetMetrics(started.engine()::view, given.telemetry().hostSeries()));
        Api.mount(router, started);
        return started;
    }

    private DaemonSettings.Address announce(Launch given) {
        var listening = new DaemonSettings.Address(given.settings().listen().host(), server.getPort());
        events.notice("Listening on http://" + listening + ".");
        return listening;
    }

    @Incoming(DaemonEvents.HOSTS)
    @NonBlocking
    void count(HostEvent event) {
        TransitionMetrics counters = metrics;
        if (counters != null && event instanceof HostEvent.StatusChanged changed) counters.count(changed.transition());
    }

    /** Stops the daemon. Quarkus calls this before it closes Vert.x, which the logouts from the BMCs need. */
    synchronized void stop(@Observes ShutdownEvent event) {
        stopped = true;
        if (provisioner != null) provisioner.close();
        // Give up the Lease last, so that the next leader finds the last push.
        if (replica != null) replica.close();
    }
}
