package ingot.daemon;

import static java.util.Objects.requireNonNullElse;

import ingot.boot.BootService;
import ingot.boot.DhcpMode;
import ingot.boot.image.FirmwareCache;
import ingot.cluster.kube.KubeClusters;
import ingot.reconcile.Engine;
import ingot.reconcile.Meter;
import ingot.reconcile.Options;
import ingot.reconcile.Ports;
import ingot.reconcile.ThreadLoop;
import ingot.secrets.DirectorySecrets;
import ingot.status.FleetView;
import io.vertx.core.Vertx;
import java.net.InetAddress;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Connects the engine to real Git, BMCs and clusters and to the boot service, and starts and stops them together. */
public final class Provisioner implements AutoCloseable {
    /**
     * The longest wait for each step of a stop, so that a dead BMC or remote can't block it. Whatever is in the journal
     * is pushed at the next start.
     */
    private static final Duration STOP_WITHIN = Duration.ofSeconds(8);

    private static final Duration SWEEP_LOGS_EVERY = Duration.ofHours(1);
    private static final Duration CHECK_CAPTURES_EVERY = Duration.ofMinutes(1);

    private final DaemonSettings settings;
    private final DataDirectory data;
    private final Vertx vertx;
    private final EventChannel events;
    private final ThreadLoop loop;
    private final Engine engine;
    private final KubeClusters kubernetes;
    private final FirmwareCache firmware;
    private final HostLogs logs;
    private final Consoles consoles;
    private final ConsoleCaptures captures;
    private final long captureTimer;
    private final BootServiceReadiness offers = new BootServiceReadiness(this::boot);
    private volatile @Nullable BootService boot;

    private Provisioner(
            DaemonSettings settings,
            DataDirectory data,
            Vertx vertx,
            EventChannel events,
            Meter meter,
            BooleanSupplier tenure) {
        this.settings = settings;
        this.data = data;
        this.vertx = vertx;
        this.events = events;
        this.loop = new ThreadLoop(error -> events.error("the loop", error), tenure);
        this.logs =
                new HostLogs(new LogFiles(settings.dataDir().resolve("logs"), LogFiles.RESERVE_BYTES), events::notice);
        var opener = new ConsoleOpener(this::engine);
        this.consoles = new Consoles(vertx.getOrCreateContext(), opener);
        this.captures = new ConsoleCaptures(consoles, logs, opener::declaresConsole);
        events.subscribe(logs::accept, captures::accept);
        this.kubernetes = new KubeClusters(data.key);
        this.firmware = new FirmwareCache(settings.dataDir().resolve("firmware"), data.images, offers::plainUrl);
        var ports = new Ports(
                loop,
                new SecureRandom(),
                data.git.remote(),
                data.git.journal(),
                new BmcDrivers(vertx, tenure),
                name -> vertx.executeBlocking(() -> Stream.of(InetAddress.getAllByName(name))
                                .map(InetAddress::getHostAddress)
                                .toList())
                        .toCompletionStage(),
                new DirectorySecrets(settings.secretsDir()),
                data.key,
                data.key,
                data.images,
                firmware,
                requireNonNullElse(settings.clusters(), kubernetes),
                offers::installObstacle,
                offers::setup,
                offers::loaderUrl,
                offers,
                meter,
                events);
        DhcpMode dhcp = settings.boot() == null ? DhcpMode.OFF : settings.boot().dhcp();
        this.engine = new Engine(
                ports,
                new Options(
                        settings.poll(),
                        settings.claim(),
                        dhcp,
                        data.keyFile.keeper(settings.guards().lostKeys(), events::notice),
                        settings.lease() == null ? null : tenure));
        this.captureTimer = vertx.setPeriodic(
                CHECK_CAPTURES_EVERY.toMillis(),
                id -> consoles.execute(() -> captures.endLeftovers(engine.view().hosts())));
    }

    /**
     * Starts a provisioner, and returns once the boot service listens. Closing the result closes {@code data}, and so
     * does a {@link StartException}.
     *
     * @param tenure whether this daemon still has its Lease; once it is false, nothing is decided or sent to a BMC
     */
    static Provisioner start(
            DaemonSettings settings,
            DataDirectory data,
            Vertx vertx,
            EventChannel events,
            Meter meter,
            BooleanSupplier tenure) {
        var provisioner = new Provisioner(settings, data, vertx, events, meter, tenure);
        Engine engine = provisioner.engine;
        try {
            engine.load().toCompletableFuture().join();
            // Start the boot service before the first fetch, so that a daemon that can't serve never takes the fleet
            // from another.
            if (settings.boot() != null) {
                provisioner.boot = BootService.start(
                                vertx,
                                settings.boot(),
                                engine.bootHosts(),
                                data.images,
                                provisioner.firmware,
                                data.key.bootTlsKey())
                        .toCompletableFuture()
                        .join();
            }
        } catch (CompletionException e) {
            provisioner.close();
            throw new StartException(e);
        }
        provisioner.offers.tellWhatIsMissing(settings.boot(), events::notice);
        engine.start().thenRun(provisioner::afterFirstFetch).exceptionally(error -> {
            events.error("the start", error);
            return null;
        });
        return provisioner;
    }

    private void afterFirstFetch() {
        FleetView view = engine.view();
        consoles.execute(() -> captures.resume(view.hosts()));
        logs.keepOnly(this::knownHosts, SWEEP_LOGS_EVERY);
    }

    private Optional<Set<String>> knownHosts() {
        FleetView view = engine.view();
        return view.commit().isEmpty()
                ? Optional.empty()
                : Optional.of(view.hosts().keySet());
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
        close(engine::stop);
    }

    /** Frees the ports, threads and files once {@code last} has ended. Tests of a crash pass one that does nothing. */
    void close(Supplier<CompletionStage<Void>> last) {
        vertx.cancelTimer(captureTimer);
        consoles.execute(consoles::close);
        await("The last logouts and the last push", last.get());
        BootService service = boot;
        if (service != null) await("Closing the boot service", service.close());
        kubernetes.close();
        loop.close();
        // Close the logs only once the last events, and the captures that those events end, have reached them.
        events.flush();
        await("Saving the last console captures", CompletableFuture.runAsync(() -> {}, consoles));
        logs.close();
        firmware.close();
        data.close();
    }

    private void await(String what, CompletionStage<Void> stage) {
        try {
            stage.toCompletableFuture()
                    .orTimeout(STOP_WITHIN.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        } catch (CompletionException e) {
            events.notice(what + " did not finish: " + e.getCause());
        }
    }
}
