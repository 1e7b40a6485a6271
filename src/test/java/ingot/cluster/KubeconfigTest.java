package ingot.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.cluster.harness.ApiClient;
import ingot.cluster.harness.Watcher;
import ingot.cluster.kube.KubeClusters;
import ingot.cluster.pki.Kubeconfig;
import ingot.cluster.pki.Pki;
import ingot.secrets.Key;
import ingot.status.cluster.ClusterChange;
import ingot.status.cluster.ClusterView.Trouble;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks which kubeconfigs are accepted, and how the others are explained. */
class KubeconfigTest {
    private static final Instant NOW = Instant.parse("2030-01-01T12:00:00Z");
    private static final String GOOD =
            Pki.create(NOW).adminKubeconfig("prod", "127.0.0.1:6443", NOW, Duration.ofDays(1));

    private static Kubeconfig read(String text) {
        return Kubeconfig.read("prod", Map.of("any-name", text));
    }

    @Test
    void itIsReadAsPeopleSaveIt() {
        Kubeconfig plain = read(GOOD);
        for (String saved : new String[] {
            "\uFEFF" + GOOD.replace("\n", "\r\n"),
            ApiClient.parse(GOOD).toString(),
            GOOD.replaceFirst("current-context: .*", ""),
            GOOD.replace("client-key-data", "exec: null\n    client-key-data")
        }) {
            assertEquals(plain.client(), read(saved).client());
            assertEquals(plain.authorities(), read(saved).authorities());
        }
        assertEquals("[::1]:443", read(GOOD.replace("127.0.0.1:6443", "[::1]/")).endpoint());
    }

    @ParameterizedTest(name = "{2}")
    @CsvSource(delimiter = '|', textBlock = """
            client-key-data: .*            | exec: {command: login}          | has exec: ingot runs no login helper
            client-key-data: .*            | client-key: key.pem             | has client-key: ingot opens no file
            client-key-data: .*            | tokenFile: token                | has tokenFile: ingot opens no file
            client-key-data: .*            | client-key-data: DATA+OMITTED   | has its client-key-data left out
            client-key-data: .*            | client-key-data: "?"            | has a client-key-data that is not base64
            client-key-data: .*            | extensions: []                  | has no client-key-data
            certificate-authority-data: .* | certificate-authority: ca.crt   | has certificate-authority: ingot opens no file
            certificate-authority-data: .* | insecure-skip-tls-verify: true  | has insecure-skip-tls-verify
            certificate-authority-data: .* | proxy-url: http://127.0.0.1:1   | has proxy-url
            https                          | http                            | has a server that is not of the form
            6443                           | 6443/k8s/clusters/c             | has a server that is not of the form
            current-context: .*            | current-context: other          | lacks the context that it refers to
            client-key-data: "             | client-key-data: ]              | is not valid YAML at line
            (?s).*                         | just words                      | has no contexts
            """)
    void whatCannotBeUsedIsNamed(String part, String replacement, String said) {
        String why = assertThrows(ClusterException.class, () -> read(GOOD.replaceFirst(part, replacement)))
                .getMessage();
        assertTrue(why.startsWith("The kubeconfig in the secret 'prod' " + said), why);
        assertTrue(why.length() < 200, why);
    }

    @Test
    void aLinkShowsUnreadableCredentialsAsTrouble() {
        try (var clusters = new KubeClusters(Key.generate());
                var watcher =
                        new Watcher(clusters, new ClusterAccess.External("prod", Map.of("a", GOOD, "b", GOOD), true))) {
            String why = "The secret 'prod' has no file named kubeconfig.";
            assertEquals(new Trouble(Trouble.Kind.CREDENTIALS, why), watcher.trouble());
            assertNull(watcher.view().endpoint());
            assertEquals(Map.of(), watcher.link.authorities());
            assertEquals(why, watcher.refusal(new ClusterChange.DeleteToken("aaaaaa")));
        }
    }
}
