package ingot.reconcile;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.cli.repo.Checkout;
import ingot.fleet.DesiredState;
import ingot.fleet.Problem;
import ingot.fleet.read.FleetReader;
import ingot.reconcile.secrets.SecretCache;
import ingot.secrets.DirectorySecrets;
import ingot.secrets.Key;
import ingot.secrets.Secrets.Lookup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/**
 * The base of the tests of secrets: a repository whose one host names the secret 'bmc', and the daemon's view of its
 * secrets.
 */
abstract class WithSecrets {
    static final Path SAMPLES = Path.of("src/test/resources/ingot/sops");
    static final Key KEY = Key.load(SAMPLES.resolve("throw-away.key"));
    static final String HOST = """
            apiVersion: ingot/v1
            kind: Host
            metadata: {name: n1}
            spec:
              bmc: {address: "ipmi://192.0.2.1", credentials: bmc}
            """;

    @TempDir
    Path dir;

    final List<String> notices = new ArrayList<>();
    SecretCache cache;
    DesiredState desired;

    @BeforeEach
    void declare() throws IOException {
        Files.createDirectory(dir.resolve("fleet"));
        cache = new SecretCache(new DirectorySecrets(dir.resolve("secrets")), KEY, notices::add);
        commit("host.yaml", HOST);
    }

    void commit(String path, String text) throws IOException {
        Files.writeString(dir.resolve("fleet").resolve(path), text);
        desired = FleetReader.read(Checkout.read(dir.resolve("fleet")));
        cache.follow(desired.secrets());
    }

    List<String> problems() {
        return desired.problems().stream().map(Problem::toString).toList();
    }

    /**
     * Asserts that the secret is refused with those words, and that nothing leaks. Every password in these tests
     * contains "horse".
     */
    void assertRefused(String name, String... parts) {
        String why =
                assertInstanceOf(Lookup.Missing.class, cache.credentials(name)).detail();
        for (String part : parts) assertTrue(why.contains(part), why);
        assertTrue(cache.contents(name).files().isEmpty());
        String said = why + desired;
        assertFalse(said.contains("horse") || said.contains("operator") || said.contains("ENC["), said);
        assertTrue(desired.hosts().containsKey("n1"));
    }
}
