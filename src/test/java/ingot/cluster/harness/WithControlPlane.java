package ingot.cluster.harness;

import ingot.cluster.ClusterAccess;
import ingot.cluster.kube.KubeClusters;
import ingot.secrets.Key;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Shares one real control plane among all subclasses. The link is opened before the servers start, as it is when the
 * daemon creates a cluster.
 */
@Tag("outside")
@ExtendWith(WithControlPlane.Once.class)
public abstract class WithControlPlane {
    public static final Key KEY = Key.generate();
    static final List<String> ADDRESSES = List.of("127.0.0.1", "127.0.0.2", "127.0.0.3");

    public static KubeClusters clusters;
    public static String armored;
    public static Watcher watcher;
    public static ControlPlane plane;
    public static ApiClient admin;

    static final class Once implements BeforeAllCallback {
        @Override
        public void beforeAll(ExtensionContext context) {
            context.getRoot()
                    .getStore(ExtensionContext.Namespace.GLOBAL)
                    .getOrComputeIfAbsent(Once.class, key -> found());
        }
    }

    private static AutoCloseable found() {
        KubeClusters.Ports ports = ControlPlane.freePorts();
        clusters = new KubeClusters(KEY, InstantSource.system(), ports);
        armored = clusters.newPki("prod", List.of()).toCompletableFuture().join();
        watcher = new Watcher(clusters, new ClusterAccess.OwnPki("127.0.0.1:" + ports.api(), armored));
        watcher.trouble();
        try {
            Path dir = Files.createTempDirectory("control-plane");
            plane = ControlPlane.start(dir, watcher.link.authorities(), ports, ADDRESSES);
            admin = plane.admin();
            return () -> {
                clusters.close();
                plane.close();
                try (Stream<Path> files = Files.walk(dir)) {
                    for (Path file : files.sorted(Comparator.reverseOrder()).toList()) Files.delete(file);
                }
            };
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @BeforeEach
    void awaitTheLink() {
        watcher.live();
    }

    /** Creates a Node, and returns its UID. */
    public static String node(String name, String metadata, String spec) {
        return admin.post("/api/v1/nodes", "{metadata: {name: %s, %s}, spec: {%s}}".formatted(name, metadata, spec))
                .at("/metadata/uid")
                .asText();
    }
}
