package ingot.daemon;

import static java.util.Objects.requireNonNull;

import ingot.metrics.FleetMetrics;
import ingot.status.Text;
import ingot.status.Transition;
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

    private record Launch(Settings settings, DataDirectory data, Companion companion) {}

    // Quarkus makes this class, and has no way to hand it an object.
    private static volatile @Nullable Launch launch;

    private final Vertx vertx;
    private final Router router;
    private final HttpServer server;
    private final MeterRegistry registry;
    private final News news;
    private volatile @Nullable Provisioner provisioner;
    private volatile @Nullable FleetMetrics metrics;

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
     * @throws StartException if the data directory can't be used
     */
    public static void serve(Settings settings, Companion companion) {
        launch = new Launch(settings, DataDirectory.open(settings), companion);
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
        Provisioner started;
        synchronized (this) {
            try {
                started = Provisioner.start(given.settings(), given.data(), vertx, news);
            } catch (StartException e) {
                System.err.println(Text.plain(String.valueOf(e.getMessage())));
                return 1;
            }
            provisioner = started;
        }
        metrics = new FleetMetrics(registry, started.engine()::view);
        Api.mount(router, started);
        Settings.Address listening =
                new Settings.Address(given.settings().listen().host(), server.getPort());
        news.notice("Listening on http://" + listening + ".");
        Integer status = given.companion().started(started, listening);
        if (status != null) return status;
        Quarkus.waitForExit();
        return 0;
    }

    @Incoming(News.TRANSITIONS)
    void count(Transition transition) {
        FleetMetrics counters = metrics;
        if (counters != null) counters.count(transition);
    }

    /** This comes before Vert.x is closed, which the logouts need. */
    synchronized void stop(@Observes ShutdownEvent event) {
        if (provisioner != null) provisioner.close();
    }
}
