package ingot.reconcile;

import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.boot.DhcpMode;
import ingot.boot.harness.Waits;
import ingot.boot.image.ImageCache;
import ingot.cluster.Clusters;
import ingot.git.Changes;
import ingot.git.GitSettings;
import ingot.git.GitStore;
import ingot.git.checkout.WorkTree;
import ingot.secrets.DirectorySecrets;
import ingot.secrets.Key;
import ingot.simulation.world.ModelFirmwareFiles;
import ingot.status.report.BootSetup;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Prometheus compares the daemon's timestamps with its own clock, so they must follow a step of the system's clock. */
class SteppedClockTest {
    private static final Instant STEPPED = Instant.parse("2040-01-01T00:00:00Z");

    @TempDir
    Path dir;

    private final Map<String, Object> heard = new ConcurrentHashMap<>();

    /** Returns a port that notes the first argument of each call, by the name of the method. */
    private <T> T noting(Class<T> port) {
        return port.cast(Proxy.newProxyInstance(port.getClassLoader(), new Class<?>[] {port}, (proxy, method, args) -> {
            if (args != null) heard.put(method.getName(), args[0]);
            return null;
        }));
    }

    private static Loop stepped(Loop real) {
        return (Loop) Proxy.newProxyInstance(
                Loop.class.getClassLoader(),
                new Class<?>[] {Loop.class},
                (proxy, method, args) -> method.getName().equals("wallClock") ? STEPPED : method.invoke(real, args));
    }

    @Test
    void theApiAndTheMetricsGiveTheWallClock() throws IOException {
        Path origin = dir.resolve("origin.git");
        var settings = new GitSettings(
                origin.toString(),
                dir.resolve("git"),
                null,
                ".",
                null,
                null,
                "ingot",
                null,
                null,
                null,
                Duration.ofMinutes(1));
        try (WorkTree clone = WorkTree.create(dir.resolve("fleet"), origin)) {
            String fleet = "{apiVersion: ingot/v1, kind: Fleet, metadata: {name: fleet}, spec: {}}";
            clone.commit(new Changes(Map.of("fleet.yaml", fleet), Set.of()), "Declare a fleet");
            clone.push(clone.branch());
        }
        Key key = Key.generate();
        try (var loop = new ThreadLoop(error -> heard.put("error", error), () -> true);
                var git = GitStore.open(settings, null);
                var images = new ImageCache(dir.resolve("images"))) {
            var ports = new Ports(
                    stepped(loop),
                    new SecureRandom(),
                    git.remote(),
                    git.journal(),
                    noting(Ports.Drivers.class),
                    noting(Ports.Resolver.class),
                    new DirectorySecrets(null),
                    key,
                    key,
                    images,
                    new ModelFirmwareFiles(),
                    noting(Clusters.class),
                    () -> null,
                    () -> BootSetup.NONE,
                    mac -> null,
                    noting(Ports.Isos.class),
                    noting(Meter.class),
                    noting(Listener.class));
            var engine = new Engine(ports, new Options(Duration.ofMinutes(1), false, DhcpMode.OFF, id -> false, null));
            Waits.result(engine.load().thenCompose(loaded -> engine.start()));
            Waits.until("a good cycle", () -> heard.containsKey("synced"));
            Waits.result(engine.stop());

            assertEquals(
                    List.of(STEPPED, STEPPED, STEPPED),
                    List.of(engine.view().fetchedAt(), heard.get("pushed"), heard.get("synced")));
        }
    }
}
