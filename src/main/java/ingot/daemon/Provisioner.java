package ingot.daemon;

import static java.util.Objects.requireNonNullElse;

import ingot.boot.BootService;
import ingot.boot.DhcpMode;
import ingot.cluster.kube.KubeClusters;
import ingot.reconcile.Engine;
import ingot.reconcile.Listener;
import ingot.reconcile.Meter;
import ingot.reconcile.Options;
import ingot.reconcile.Ports;
import ingot.reconcile.ThreadLoop;
import ingot.secrets.DirectorySecrets;
import ingot.status.FleetView;
import io.vertx.core.Vertx;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Connects the engine to real Git, BMCs and clusters and to the boot service, and starts and stops them together. */
public final class Provisioner implements AutoCloseable {
    /**
     * The longest wait for each step of a stop, so that a dead BMC or remote can't block it. Whatever is in the journal
     * is pushed at the next start.
     */
    private static final Duration STOP_WITHIN = Duration.ofSeconds(8);

    private final DaemonSettings settings;
    private final DataDirectory data;
    private final Listener listener;
    private final ThreadLoop loop;
    private final Engine engine;
    private final KubeClusters kubernetes;
    private final HostLogs logs;
    private final Consoles consoles;
    private final HostLogListener recorder;
    private final BootOffers offers = new BootOffers(this::boot);
    private volatile @Nullable BootService boot;

    private Provisioner(
            DaemonSettings settings,
            DataDirectory data,
            Vertx vertx,
            Listener listener,
            Meter meter,
            BooleanSupplier tenure) {
        this.settings = settings;
        this.data = data;
        this.listener = listener;
        this.loop = new ThreadLoop(error -> listener.error("the loop", error), tenure);
        this.logs = new HostLogs(
                new LogFiles(settings.dataDir().resolve("logs"), LogFiles.RESERVE_BYTES), listener::notice);
        this.consoles = new Consoles(
                vertx.getOrCreateContext(), (host, output) -> engine().withBmc(host, bmc -> bmc.console(output)));
        this.recorder = new HostLogListener(listener, logs, consoles);
        this.kubernetes = new KubeClusters(data.key);
        var ports = new Ports(
                loop,
                new SecureRandom(),
                data.git.remote(),
                data.git.journal(),
                new BmcDrivers(vertx, tenure),
                new DirectorySecrets(settings.secretsDir()),
                data.key,
                data.key,
                data.images,
                requireNonNullElse(settings.clusters(), kubernetes),
                offers::installObstacle,
                offers::setup,
                offers::loaderUrl,
                offers,
                meter,
                recorder);
        DhcpMode dhcp = settings.boot() == null ? DhcpMode.OFF : settings.boot().dhcp();
        this.engine = new Engine(
                ports,
                new Options(
                        settings.poll(),
                        settings.claim(),
                        dhcp,
                        data.keyFile.keeper(settings.guards().lostKeys(), listener::notice),
                        settings.lease() == null ? null : tenure));
    }

    /**
     * Returns once the boot service listens. Closing the result closes {@code data}, and so does a {@link StartException}.
     *
     * @param tenure nothing is decided, and nothing sent to a BMC, once it is false
     */
    public static Provisioner start(
            DaemonSettings settings,
            DataDirectory data,
            Vertx vertx,
            Listener listener,
            Meter meter,
            BooleanSupplier tenure) {
        var provisioner = new Provisioner(settings, data, vertx, listener, meter, tenure);
        Engine engine = provisioner.engine;
        try {
            engine.load().toCompletableFuture().join();
            // Start the boot service before the first fetch, so that a daemon that can't serve never takes the fleet
            // from another.
            if (settings.boot() != null) {
                provisioner.boot = BootService.start(
                                vertx, settings.boot(), engine.bootHosts(), data.images, data.key.bootTlsKey())
                        .toCompletableFuture()
                        .join();
            }
        } catch (CompletionException e) {
            provisioner.close();
            throw new StartException(e);
        }
        provisioner.offers.tellWhatIsMissing(settings.boot(), listener::notice);
        engine.start().thenRun(() -> provisioner.recorder.started(engine::view)).exceptionally(error -> {
            listener.error("the start", error);
            return null;
        });
        return provisioner;
    }

    public Engine engine() {
        return engine;
    }

    public DaemonSettings settings() {
        return settings;
    }

    /** Returns whether the view's records reflect that commit or a later one. This method blocks. */
    public boolean answers(FleetView view, String commit) {
        return data.git.contains(view.commit(), commit);
    }

    /** Returns the boot service, or null if the daemon runs without {@code --boot-listen}. */
    public @Nullable BootService boot() {
        return boot;
    }

    ApiToken token() {
        return data.token;
    }

    HostRoutes hostRoutes() {
        return new HostRoutes(engine, logs, consoles);
    }

    @Override
    public void close() {
        consoles.execute(consoles::close);
        await("The last logouts and the last push", engine.stop());
        BootService service = boot;
        if (service != null) await("Closing the boot service", service.close());
        kubernetes.close();
        loop.close();
        logs.close();
        data.close();
    }

    private void await(String what, CompletionStage<Void> stage) {
        try {
            stage.toCompletableFuture()
                    .orTimeout(STOP_WITHIN.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        } catch (CompletionException e) {
            listener.notice(what + " did not finish: " + e.getCause());
        }
    }
}
