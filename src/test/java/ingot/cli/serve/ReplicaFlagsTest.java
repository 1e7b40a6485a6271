package ingot.cli.serve;

import static ingot.cli.harness.Run.ingot;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import ingot.cluster.ClusterException;
import ingot.cluster.kube.LeaseAccess;
import ingot.cluster.pki.Pki;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests the mistakes in a replica's flags that are refused before it starts. */
class ReplicaFlagsTest {
    private static final Pki PKI = Pki.create(Instant.EPOCH);

    @TempDir
    Path dir;

    private Path kubeconfig() throws IOException {
        String text = PKI.adminKubeconfig("test", "127.0.0.1:1", Instant.EPOCH, Duration.ofDays(1));
        // The file has a byte order mark and CRLF line ends, as an editor on Windows saves it.
        return Files.writeString(dir.resolve("config"), "\uFEFF" + text.replace("\n", "\r\n"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --lease=Ingot | 2 | --lease is a name
            --lease= | 2 | --lease is a name
            --lease-namespace=infra | 2 | need --lease
            --lease=a --lease-namespace=a/b | 2 | --lease-namespace is a name
            --lease=a --lease-duration=3500ms | 2 | whole number of seconds
            --lease=a --lease-kubeconfig=DIR/none | 1 | Can't read
            --lease=a --lease-kubeconfig=DIR/config --lease-namespace=a | 1 | every replica needs the same
            --boot-advertise=192.0.2.9:8081 | 2 | needs --boot-listen
            --boot-listen=127.0.0.1:0 --boot-advertise=boot.example.com:8081 | 1 | one IPv4 address
            --boot-listen=0.0.0.0:0 --boot-advertise=192.0.2.9:8081 --dhcp=proxy | 1 | needs --interface
            """)
    void namesTheMistake(String flags, int status, String words) throws IOException {
        kubeconfig();
        Stream<String> given = Stream.of(flags.split(" ", -1)).map(flag -> flag.replace("DIR", dir.toString()));
        ingot(Stream.concat(Stream.of("serve", "--repo=" + dir.resolve("repo"), "--data-dir=" + dir), given)
                        .toArray())
                .expect(status, words);
        assertFalse(Files.exists(dir.resolve("key")));
    }

    @Test
    void takesNoClusterThatItWasNotGiven() throws IOException {
        Path config = kubeconfig();
        var environment = Map.of("KUBECONFIG", config.toString(), "KUBERNETES_MASTER", "https://127.0.0.1:1");
        assertEquals(
                "Outside a pod, --lease needs --lease-kubeconfig.",
                assertThrows(ClusterException.class, () -> LeaseAccess.of(null, "infra", environment, dir))
                        .getMessage());
        assertEquals(
                "Outside a pod, --lease needs --lease-namespace.",
                assertThrows(ClusterException.class, () -> LeaseAccess.of(config, null, Map.of(), dir))
                        .getMessage());
    }
}
