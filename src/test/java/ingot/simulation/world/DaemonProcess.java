package ingot.simulation.world;

import ingot.boot.DhcpMode;
import ingot.boot.Images;
import ingot.fleet.Digests;
import ingot.fleet.Profile;
import ingot.git.Changes;
import ingot.git.Journal;
import ingot.git.Tips;
import ingot.reconcile.Engine;
import ingot.reconcile.Listener;
import ingot.reconcile.Loop;
import ingot.reconcile.Meter;
import ingot.reconcile.Options;
import ingot.reconcile.Ports;
import ingot.secrets.Key;
import ingot.secrets.Secrets;
import ingot.secrets.Secrets.Lookup;
import ingot.status.Transition;
import ingot.status.report.BootSetup;
import ingot.status.report.ImageState;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;

/**
 * A simulated daemon process that runs the real engine. The engine's loop runs on the virtual clock, and the process
 * can crash at every side effect.
 */
public final class DaemonProcess implements Loop, Listener, Images {
    /** The daemon's data directory, which outlives a crash. */
    public static final class DataDir {
        public final Map<String, String> journal = new HashMap<>();
        /** The last two fetches, newest first. Two are kept because the engine may not have read the newest yet. */
        public final Deque<Fetch> fetches = new ArrayDeque<>();

        public Tips cached;
        public boolean full;
        /** Whether the last write to the journal failed. */
        public boolean refusedAWrite;
    }

    /**
     * The remote's commits when it served a fetch. {@code rewound} says whether they lacked the newest status that was
     * ever pushed.
     */
    public record Fetch(Forge.Commit desired, Forge.Commit status, long at, boolean rewound) {}

    public final Engine engine;
    public final DataDir data;
    final String name;
    final String key;
    private final World world;
    /** The password of the Hosts' Secret, as this daemon last read it. */
    String hostsPassword = "";

    private final Duration startSkew;
    private final ClusterPort clusters;
    private List<Runnable> postponed;
    private boolean alive = true;
    private boolean ready;

    DaemonProcess(World world, String name, DataDir data, boolean claim) {
        this.world = world;
        this.name = name;
        this.data = data;
        this.key = world.key;
        this.startSkew = Duration.between(world.clock.now(), world.clock.wall());
        this.clusters = new ClusterPort(world, this);
        var ports = new Ports(
                this,
                world.faults.random.split(),
                new GitLink(world, this),
                new JournalFile(),
                (spec, credentials, timeout) -> new BmcLink(world, this, spec, credentials, timeout),
                bmc -> CompletableFuture.completedFuture(List.of("198.51.100." + bmc.replaceAll("\\D", ""))),
                new Secrets() {
                    @Override
                    public boolean has(String secret) {
                        return true;
                    }

                    @Override
                    public Lookup credentials(String secret) {
                        if (secret.equals("factory")) return Lookup.Found.of(BmcLink.FINDER, world.factoryPassword, "");
                        Lookup.Found login = Lookup.Found.of("admin", world.password, world.previousPassword);
                        hostsPassword = world.password;
                        return world.secretInGit ? login.fromGit() : login;
                    }

                    @Override
                    public Contents contents(String secret) {
                        Map<String, String> files = world.secrets.get(secret);
                        return files == null
                                ? new Contents(Map.of(), "There is no such secret.")
                                : new Contents(files, null);
                    }
                },
                Key.generate(),
                (purpose, text) -> Digests.sha256(key + purpose + text),
                this,
                new ModelFirmwareFiles(),
                clusters,
                () -> null,
                () -> new BootSetup(world.abilities(), "192.0.2.9", world.bootExtras),
                mac -> URI.create("http://192.0.2.9/" + mac),
                new Ports.Isos() {
                    @Override
                    public String obstacle() {
                        return null;
                    }

                    @Override
                    public URI url(String attempt, String key) {
                        return URI.create("http://boot.test/" + attempt + "/" + key);
                    }
                },
                Meter.NONE,
                this);
        engine = new Engine(
                ports, new Options(world.poll, claim, DhcpMode.SERVER, status -> world.toldThatKeyIsLost, null));
        engine.load()
                .thenCompose(loaded -> {
                    ready = true;
                    return engine.start();
                })
                .exceptionally(error -> {
                    error("the start", error);
                    return null;
                });
    }

    public boolean alive() {
        return alive;
    }

    boolean listens() {
        return alive && ready;
    }

    boolean paused() {
        return postponed != null;
    }

    public List<Fetch> fetches() {
        return List.copyOf(data.fetches);
    }

    public void kill() {
        if (alive) world.stirred(name + " dies");
        alive = false;
        clusters.close();
    }

    public void pause(long duration) {
        if (paused()) return;
        world.stirred(name + " stands still");
        postponed = new ArrayList<>();
        world.clock.after(duration, () -> {
            List<Runnable> tasks = postponed;
            postponed = null;
            world.stirred(name + " goes on");
            tasks.forEach(this::execute);
        });
    }

    /** Carries out a side effect. The process may crash just before the effect, or just after it. */
    void sideEffect(Runnable effect) {
        if (world.faults.chance(world.faults.crash)) kill();
        if (alive) effect.run();
        if (world.faults.chance(world.faults.crash)) kill();
    }

    private void run(Runnable task) {
        if (!alive) return;
        if (paused()) postponed.add(task);
        else task.run();
    }

    /**
     * Returns the monotonic time. Like the real loop's clock, this clock begins at the time of day and then never
     * jumps.
     */
    @Override
    public Instant now() {
        return world.clock.now().plus(startSkew);
    }

    @Override
    public Instant wallClock() {
        return world.clock.wall();
    }

    @Override
    public void execute(Runnable task) {
        world.clock.after(0, () -> run(task));
    }

    @Override
    public Loop.Timer at(Instant time, Runnable task) {
        boolean[] cancelled = {false};
        Timeline.Event event = world.clock.at(
                time.minus(startSkew),
                () -> run(() -> {
                    if (!cancelled[0]) task.run();
                }));
        return () -> {
            cancelled[0] = true;
            event.cancel();
        };
    }

    @Override
    public Executor background() {
        return task -> world.clock.after(world.faults.between(0, 20), () -> run(task));
    }

    @Override
    public ImageState state(Profile.Image image) {
        return new ImageState.Verified(image.checksum(), world.imageContents);
    }

    @Override
    public void onChange(Runnable listener) {}

    @Override
    public void transition(Transition transition) {
        if (!alive) return;
        world.stirred(name + ": " + transition.host() + " " + transition.describe());
        world.log.add(transition.host() + " " + transition.describe());
        world.oracle.transition(transition);
        world.latest.put(transition.host(), transition.after());
    }

    @Override
    public void timeline(String host, String event) {}

    @Override
    public void installerOutput(String host, String text) {}

    @Override
    public void notice(String message) {
        if (!alive) return;
        world.stirred(name + ": " + message);
        world.log.add(message);
    }

    @Override
    public void halted(String why) {
        // If hand edits have broken every signature, the operator follows the daemon's message and declares the key
        // lost.
        if (why.contains("key did not sign")) world.declareKeyLost();
        notice(why);
        kill();
        world.superseded.add(data);
    }

    @Override
    public void error(String what, Throwable error) {
        world.clock.check(false, () -> {
            StringWriter trace = new StringWriter();
            error.printStackTrace(new PrintWriter(trace));
            return "a fault in " + what + ": " + trace;
        });
    }

    private final class JournalFile implements Journal {
        @Override
        public Map<String, String> load() {
            return new TreeMap<>(data.journal);
        }

        @Override
        public CompletionStage<Void> write(Changes changes) {
            CompletableFuture<Void> synced = new CompletableFuture<>();
            world.clock.after(
                    world.faults.between(1, 30) + world.faults.journalDelay,
                    () -> sideEffect(() -> {
                        data.refusedAWrite = data.full;
                        if (data.full) {
                            synced.completeExceptionally(new IOException("No space left on device"));
                            return;
                        }
                        data.journal.keySet().removeAll(changes.deleted());
                        data.journal.putAll(changes.written());
                        synced.complete(null);
                    }));
            return synced;
        }
    }
}
