package ingot.reconcile;

import static java.util.Objects.requireNonNull;

import ingot.bmc.Bmc;
import ingot.bmc.BmcException;
import ingot.boot.BootHosts;
import ingot.cluster.ClusterException;
import ingot.cluster.ClusterLink;
import ingot.decide.DaemonState;
import ingot.decide.wipe.WipeReason;
import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.fleet.Profile;
import ingot.reconcile.discovery.Discoverer;
import ingot.reconcile.secrets.SecretCache;
import ingot.reconcile.secrets.TemplateSecrets;
import ingot.status.Finding;
import ingot.status.FleetView;
import ingot.status.Reason;
import ingot.status.host.HostRecord;
import ingot.status.report.BmcFault;
import ingot.status.report.BootSetup;
import ingot.status.report.ImageState;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The core of the daemon, which reaches the world only through its {@link Ports}. Any thread may call the public
 * methods. Everything else runs on the loop.
 */
public final class Engine {
    private static final Duration RESYNC_EVERY = Duration.ofMinutes(1);
    /** A poll that is this late means that the process stood still, for example while its machine was suspended. */
    private static final Duration STALL = Duration.ofSeconds(10);

    final Ports ports;
    final Options options;
    final RecordStore store;
    final KeyCheck keyCheck;
    final HostQueue hosts;
    final BootTable bootTable;
    final ClusterQueue clusters;
    final JoinOrders joinOrders = new JoinOrders(this);
    final SecretCache secrets;
    final Discoverer discovery;
    /**
     * The id that goes into stamps and disk marks. It is derived from the key, so it survives the loss of the records.
     */
    final String fleetId;

    private final LoopTimer poller;

    private @Nullable GitSync sync;
    private @Nullable String bootObstacle;
    private @Nullable String isoObstacle;
    private BootSetup bootSetup = BootSetup.NONE;
    private @Nullable Finding journalObstacle;
    private Instant journalFailedAt = Instant.EPOCH;
    private Instant pollDue = Instant.MAX;
    private Instant resyncDue = Instant.EPOCH;
    private boolean stopped;
    private volatile FleetView view = FleetView.NONE;

    /**
     * Whether another daemon has been seen to own the fleet. If so, the journal is too old to answer booting hosts
     * from.
     */
    volatile boolean replaced;
    /** Whether the journal had no record of this fleet when the daemon started. */
    boolean beganAfresh;

    public Engine(Ports ports, Options options) {
        this.ports = ports;
        this.options = options;
        this.fleetId = ports.signer().sign("fleet", "id").substring(0, 16);
        this.store = new RecordStore(ports, this::recordsChanged, this::journaled);
        this.keyCheck = new KeyCheck(store.signature, options.key());
        this.hosts = new HostQueue(this);
        this.bootTable = new BootTable(this);
        this.clusters = new ClusterQueue(this);
        this.secrets = new SecretCache(ports.secrets(), ports.decrypter(), ports.listener()::notice);
        this.discovery = new Discoverer(ports, secrets, store.signature, options.dhcpService(), () -> sync().request());
        this.poller = new LoopTimer(ports.loop(), this::poll);
    }

    /**
     * Reads the journal, so that the boot service can answer hosts. This must be called first, and changes nothing
     * outside the process.
     */
    public CompletionStage<Void> load() {
        return CompletableFuture.runAsync(
                () -> {
                    Map<String, String> journal = ports.journal().load();
                    if (!store.load(journal)) throw new IllegalStateException(FleetOwnership.TOO_NEW);
                    String wrongKey = keyCheck.ofJournal(journal);
                    if (wrongKey != null) throw new IllegalStateException(wrongKey);
                    beganAfresh = store.fleet() == null;
                    replaced = FleetOwnership.wasReplaced(ports.remote(), store);
                    store.records().forEach((name, record) -> bootTable.update(name, null, record));
                },
                ports.loop());
    }

    /** Starts the engine. The result completes when the first fetch has ended, whether or not it succeeded. */
    public CompletionStage<Void> start() {
        return onLoop(() -> {
            ports.images().onChange(() -> ports.loop().execute(hosts::wakeAll));
            checkBootFiles();
            schedulePoll();
            sync = new GitSync(this);
            return sync.start();
        });
    }

    /**
     * Stops the engine. The result completes when it has logged out of the BMCs, and the records are in the journal
     * and, if Git is up, pushed.
     */
    public CompletionStage<Void> stop() {
        return onLoop(() -> shutDown(true));
    }

    public FleetView view() {
        return view;
    }

    public BootHosts bootHosts() {
        return bootTable;
    }

    /** Fetches now, without waiting for the next poll. */
    public void nudge() {
        ports.loop().execute(() -> {
            if (sync != null) sync.hurry();
        });
    }

    /** Returns the valid hosts of the revision in force, by name. */
    public CompletionStage<Map<String, Host>> declaredHosts() {
        return CompletableFuture.supplyAsync(
                () -> {
                    Revision revision = hosts.revision();
                    return revision == null ? Map.of() : revision.desired().hosts();
                },
                ports.loop());
    }

    /**
     * Runs a person's request on a host's BMC, between the engine's own. The result fails with a {@link BmcException}.
     */
    public <T> CompletionStage<T> withBmc(String host, Function<Bmc, CompletionStage<T>> call) {
        return onLoop(() -> {
            HostReconciler reconciler = hosts.reconciler(host);
            if (reconciler == null)
                throw new BmcException(BmcFault.Kind.REJECTED, "The daemon does not manage this host.");
            CompletableFuture<T> result = new CompletableFuture<>();
            reconciler.bmc.runForPerson(() -> store.record(host).refusedLogin(), call, result);
            return result;
        });
    }

    /** Returns an administrator's kubeconfig for the cluster. The result fails with a {@link ClusterException}. */
    public CompletionStage<String> kubeconfig(String cluster, Duration validity) {
        return onLoop(() -> {
            ClusterLink link = clusters.link(cluster);
            if (link == null)
                throw new ClusterException("The daemon has no credentials for this cluster yet; its status says why.");
            return link.kubeconfig(cluster, validity);
        });
    }

    private <T> CompletionStage<T> onLoop(Supplier<CompletionStage<T>> task) {
        return CompletableFuture.supplyAsync(task, ports.loop()).thenCompose(stage -> stage);
    }

    BootSetup bootSetup() {
        return bootSetup;
    }

    GitSync sync() {
        return requireNonNull(sync);
    }

    DaemonState daemonState(DesiredState desired, @Nullable Host host, HostRecord record) {
        Profile profile = host == null ? null : desired.profileOf(host);
        WipeReason wipeReason = host == null ? null : WipeReason.of(host, record);
        boolean installs = wipeReason != null && wipeReason != WipeReason.RETIRED;
        boolean mayDrift = wipeReason == null
                && record.install() != null
                && record.install().image() != null;
        ImageState image =
                profile != null && (installs || (mayDrift && profile.image().mayChange()))
                        ? ports.images().state(profile.image())
                        : null;
        return new DaemonState(
                store.epoch(),
                fleetId,
                sync().obstacle(),
                sync().current(),
                bootObstacle,
                isoObstacle,
                options.dhcpService(),
                bootSetup,
                image,
                host != null && installs ? TemplateSecrets.missing(host, secrets) : null,
                ports.firmware()::state);
    }

    void publish() {
        GitSync git = sync();
        Revision revision = hosts.revision();
        view = new FleetView(
                hosts.status(),
                Collections.unmodifiableSortedMap(new TreeMap<>(store.records())),
                store.clusterRecords(),
                revision == null ? "" : revision.tips().desired().commit(),
                git.fetchedAt(),
                journalObstacle != null ? journalObstacle : git.obstacle(),
                git.pushedAsOf() >= store.sequence());
    }

    void halt(String why) {
        replaced = true;
        hosts.release();
        Futures.onLoop(
                ports.loop(), shutDown(false), (done, error) -> ports.listener().halted(why));
    }

    private CompletionStage<Void> shutDown(boolean flush) {
        if (stopped) return CompletableFuture.completedFuture(null);
        stopped = true;
        discovery.close();
        poller.set(null);
        pollDue = Instant.MAX;
        CompletionStage<Void> loggedOut = hosts.close();
        CompletionStage<Void> saved =
                sync == null ? store.flushed() : sync.close(flush).thenCompose(ended -> store.flushed());
        return loggedOut.thenCombine(saved, (one, other) -> null);
    }

    private void recordsChanged() {
        hosts.recordsChanged();
        if (sync != null) sync.request();
    }

    private void journaled() {
        Finding now = store.obstacle();
        if (!Objects.equals(now, journalObstacle)) {
            ports.listener().notice(now == null ? "The data directory can be written again." : now.message());
            if (now == null) hosts.restartDeadlines(journalFailedAt);
            if (journalObstacle == null) journalFailedAt = ports.loop().now();
            journalObstacle = now;
            hosts.recordsChanged();
        }
        hosts.journaled();
    }

    void noticeStall() {
        if (!ports.loop().now().minus(STALL).isAfter(pollDue)) return;
        Instant lastWorked = pollDue;
        pollDue = ports.loop().now();
        sync().noteStall();
        hosts.restartDeadlines(lastWorked);
    }

    /** Looks at the boot files again, and returns whether anything about them has changed. */
    private boolean checkBootFiles() {
        String boot = ports.bootObstacle().get();
        String iso = ports.isos().obstacle();
        BootSetup setup = ports.bootSetup().get();
        boolean changed =
                !Objects.equals(boot, bootObstacle) || !Objects.equals(iso, isoObstacle) || !setup.equals(bootSetup);
        bootSetup = setup;
        bootObstacle = boot;
        isoObstacle = iso;
        return changed;
    }

    private void schedulePoll() {
        pollDue = ports.loop().now().plus(options.poll());
        poller.set(pollDue);
    }

    private void poll() {
        ports.meter().lag(Duration.between(pollDue, ports.loop().now()));
        noticeStall();
        schedulePoll();
        sync().request();
        boolean newSecrets = secrets.refresh();
        // The password that discovery offers may have become a Host's. It goes on after the cycle with Git.
        if (newSecrets) discovery.pause();
        boolean newBootFiles = checkBootFiles();
        // The resync makes up for a lost wake-up, and asks again for images that were broken.
        boolean resync = !ports.loop().now().isBefore(resyncDue);
        if (resync) {
            resyncDue = ports.loop().now().plus(RESYNC_EVERY);
            // A maintenance window may have opened or closed.
            hosts.recordsChanged();
        }
        if (resync || newSecrets || newBootFiles) {
            hosts.wakeAll();
        } else {
            store.records().forEach((name, record) -> {
                if (record.reason() != null && record.reason().kind == Reason.Kind.OURS) hosts.wake(name);
            });
        }
    }
}
