package ingot.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import ingot.cluster.harness.ApiClient;
import ingot.cluster.harness.Program;
import ingot.cluster.pki.CertifiedKey;
import ingot.cluster.pki.Kubeconfig;
import ingot.cluster.pki.Pem;
import ingot.cluster.pki.Pki;
import ingot.cluster.pki.PkiFile;
import ingot.secrets.Age;
import ingot.secrets.Key;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Tests how a cluster's PKI is created, stored and read from a Secret. */
class PkiTest {
    private static final Instant NOW = Instant.parse("2030-01-01T12:00:00Z");
    private static final Pki PKI = Pki.create(NOW);
    private static final Key KEY = Key.generate();

    @TempDir
    Path dir;

    private static String failure(Executable call) {
        return assertThrows(ClusterException.class, call).getMessage();
    }

    @Test
    void itHasWhatKubeadmExpects() {
        assertEquals(
                Set.of(
                        "ca.crt",
                        "ca.key",
                        "front-proxy-ca.crt",
                        "front-proxy-ca.key",
                        "etcd/ca.crt",
                        "etcd/ca.key",
                        "sa.key",
                        "sa.pub"),
                PKI.files().keySet());
        assertEquals(
                NOW.minusSeconds(3600),
                PKI.cluster().identity().certificate().getNotBefore().toInstant());
        assertEquals(
                Set.of(NOW.plus(Duration.ofDays(3650))),
                Set.copyOf(PKI.expiries().values()));
    }

    /** The sample must never change. Its key protects nothing else. */
    @Test
    void formatOneStaysReadable() throws Exception {
        Key key = Key.loadOrCreate(Files.writeString(dir.resolve("key"), Samples.text("format-1/throw-away.key")));
        Pki pki = PkiFile.open(Samples.text("format-1/prod.pki.age"), key);
        assertEquals(Samples.text("format-1/ca.crt"), pki.files().get("ca.crt"));

        Kubeconfig admin = Kubeconfig.read(
                "s",
                Map.of("kubeconfig", pki.adminKubeconfig("prod", "api.example.com:6443", NOW, Duration.ofDays(1))));
        assertEquals("api.example.com:6443", admin.endpoint());
        assertEquals(
                "CN=kubernetes-admin,O=kubeadm:cluster-admins",
                admin.client().certificate().getSubjectX500Principal().getName());
        assertEquals(NOW.plus(Duration.ofDays(1)), admin.client().expires());
        admin.client()
                .certificate()
                .verify(pki.cluster().identity().certificate().getPublicKey());
    }

    @Test
    void onlyItsRecipientsOpenIt() {
        Key other = Key.generate();
        String armored = PkiFile.encrypt("prod", PKI, KEY, List.of(other.recipient()));
        assertEquals(PKI.files(), PkiFile.open(armored, other).files());
        String narrowed = PkiFile.encryptAgain(armored, KEY, List.of());
        assertEquals(
                PKI.files(),
                PkiFile.open("\uFEFF" + narrowed.replace("\n", "\r\n"), KEY).files());
        assertEquals(
                "The cluster's PKI can't be opened: it was not encrypted to the key " + other.recipient() + ".",
                failure(() -> PkiFile.open(narrowed, other)));
        assertEquals(
                "The cluster's PKI can't be encrypted: one of the recipients is not an age public key.",
                failure(() -> PkiFile.encryptAgain(armored, KEY, List.of("age1nonsense"))));
    }

    @Test
    void aFileThatCannotBeUsedSaysWhy() throws Age.Failure {
        String armored = PkiFile.encrypt("prod", PKI, KEY, List.of());
        assertEquals(
                "The cluster's PKI can't be opened: it is cut short.",
                failure(() -> PkiFile.open(armored.substring(0, 900), KEY)));
        assertEquals(
                "The cluster's PKI can't be opened: it is damaged.",
                failure(() ->
                        PkiFile.open(armored.replace(armored.lines().toList().get(20), ""), KEY)));
        String newer = Age.encrypt(
                "{kind: ClusterPki, metadata: {formatVersion: 2}}".getBytes(UTF_8), List.of(KEY.recipient()));
        assertEquals(
                "The cluster's PKI has format 2, and this ingot reads format 1.",
                failure(() -> PkiFile.open(newer, KEY)));
    }

    @Test
    void aGivenOneIsReadAsPeopleSaveIt() {
        Map<String, String> saved = new HashMap<>(Map.of("apiserver.crt", "of no interest"));
        PKI.files()
                .forEach((path, pem) ->
                        saved.put(path.replace('/', '-'), "\uFEFF" + pem.strip().replace("\n", " \r\n")));
        assertEquals(PKI.files(), Pki.given("pki", saved).files());
    }

    static Stream<Arguments> mistakes() {
        CertifiedKey leaf = PKI.cluster().client("leaf", List.of(), NOW, Duration.ofDays(1));
        return Stream.of(
                mistake(files -> files.remove("sa.pub"), "sa.pub of the secret 'pki' is missing."),
                mistake(
                        files -> files.remove("etcd/ca.key"),
                        "etcd/ca.key of the secret 'pki' is missing, as is etcd-ca.key."),
                mistake(
                        files -> files.put("etcd-ca.crt", files.get("ca.crt")),
                        "etcd/ca.crt of the secret 'pki' differs from its etcd-ca.crt."),
                mistake(
                        files -> files.put("ca.key", files.get("etcd/ca.key")),
                        "ca.key of the secret 'pki' is not the key of the file ca.crt of the secret 'pki'."),
                mistake(
                        files -> files.put("sa.key", files.get("ca.key")),
                        "sa.key of the secret 'pki' is not the key of the file sa.pub of the secret 'pki'."),
                mistake(
                        files -> files.put("ca.crt", files.get("ca.key")),
                        "ca.crt of the secret 'pki' contains no PEM certificate."),
                mistake(
                        files -> files.put("ca.key", files.get("ca.key").substring(0, 300)),
                        "ca.key of the secret 'pki' is damaged or cut short."),
                mistake(
                        files -> files.putAll(
                                Map.of("ca.crt", Pem.of(leaf.certificate()), "ca.key", Pem.of(leaf.key()))),
                        "ca.crt of the secret 'pki' is not the certificate of an authority."));
    }

    private static Arguments mistake(Consumer<Map<String, String>> edit, String said) {
        return arguments("The file " + said, edit);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("mistakes")
    void aMistakeInAGivenOneNamesItsFile(String said, Consumer<Map<String, String>> edit) {
        Map<String, String> files = new HashMap<>(PKI.files());
        edit.accept(files);
        assertEquals(said, failure(() -> Pki.given("pki", files)));
    }

    @Test
    @Tag("outside")
    void ageOpensItWithEitherKey() throws IOException {
        Program.run(dir, "age-keygen -o theirs");
        String recipient = Program.run(dir, "age-keygen -y theirs").strip();
        Key ours = Key.loadOrCreate(dir.resolve("ours"));
        Files.writeString(dir.resolve("pki.age"), PkiFile.encrypt("prod", PKI, ours, List.of(recipient)));
        for (String key : List.of("ours", "theirs")) {
            Program.run(dir, "age -d -i %s -o plain pki.age".formatted(key));
            assertEquals(
                    PKI.files().get("etcd/ca.key"),
                    ApiClient.parse(Files.readString(dir.resolve("plain")))
                            .at("/files/etcd~1ca.key")
                            .asText());
        }
        Program.run(dir, "age -a -r %s -r %s -o again.age plain".formatted(recipient, ours.recipient()));
        assertEquals(
                PKI.files(),
                PkiFile.open(Files.readString(dir.resolve("again.age")), ours).files());
    }

    @Test
    @Tag("outside")
    void keysInOpensslsFormsAreRead() throws Exception {
        for (String make : List.of(
                "genrsa -traditional -out key 2048",
                "ecparam -genkey -name prime256v1 -out key",
                "genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-384 -out key")) {
            Program.run(dir, "openssl " + make);
            Program.run(dir, "openssl req -x509 -new -key key -subj /CN=kubernetes -text -out crt");
            Program.run(dir, "openssl pkey -in key -pubout -out pub");
            Map<String, String> files = new HashMap<>(PKI.files());
            for (var file : Map.of("ca.crt", "crt", "ca.key", "key", "sa.key", "key", "sa.pub", "pub")
                    .entrySet()) files.put(file.getKey(), Files.readString(dir.resolve(file.getValue())));
            CertifiedKey made =
                    Pki.given("pki", files).cluster().client("a", List.of(), Instant.now(), Duration.ofDays(1));
            Files.writeString(dir.resolve("made"), Pem.of(made.certificate()));
            assertEquals("made: OK\n", Program.run(dir, "openssl verify -purpose sslclient -CAfile crt made"));

            Program.run(dir, "openssl pkey -in key -aes128 -passout pass:test -out locked");
            files.put("ca.key", Files.readString(dir.resolve("locked")));
            assertEquals(
                    "The file ca.key of the secret 'pki' is locked with a passphrase.",
                    failure(() -> Pki.given("pki", files)));
        }
    }
}
