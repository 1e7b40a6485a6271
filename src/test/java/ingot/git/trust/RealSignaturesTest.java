package ingot.git.trust;

import static ingot.git.harness.Programs.git;
import static ingot.git.harness.Programs.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.git.GitException;
import ingot.git.GitStore;
import ingot.git.Signing;
import ingot.git.checkout.WorkTree;
import ingot.git.harness.Author;
import ingot.git.harness.Calls;
import ingot.git.harness.Programs;
import ingot.git.harness.WithOrigin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests signatures against the real git, ssh-keygen and gpg. */
@Tag("outside")
class RealSignaturesTest extends WithOrigin {
    private Path work;
    private Path gnupg;

    @BeforeEach
    void makeClone() throws IOException {
        origin.commit("main", "host.yaml", "0");
        work = temp.resolve("work");
        gnupg = temp.resolve("gnupg");
        git(temp, "clone", "-q", origin.dir.toString(), work.toString());
    }

    @AfterEach
    void stopAgent() throws IOException {
        if (Files.exists(gnupg)) run(temp, "gpgconf", "--homedir", gnupg.toString(), "--kill", "all");
    }

    private String signWithSsh(String type) throws IOException {
        Path key = temp.resolve("id");
        run(temp, "ssh-keygen", "-q", "-t", type, "-N", "", "-f", key.toString());
        git(work, "config", "gpg.format", "ssh");
        git(work, "config", "user.signingKey", key.toString());
        return "operator@example.com " + Files.readString(temp.resolve("id.pub"));
    }

    private byte[] commit() throws IOException {
        git(work, "commit", "-q", "-S", "--allow-empty", "-m", "Änderung");
        return (git(work, "cat-file", "commit", "HEAD") + "\n").getBytes(UTF_8);
    }

    private static AllowedSigners signers(String text) {
        return new AllowedSigners(new AllowedSigners.Texts(Map.of(Path.of("signers"), text), List.of()));
    }

    private static @Nullable String objection(String allowed, byte[] commit, int daysLater) {
        assertEquals(List.of(), signers(allowed).faults);
        return signers(allowed).objection(commit, Instant.now(), Instant.now().plus(Duration.ofDays(daysLater)));
    }

    private static void assertSays(String words, @Nullable String text) {
        assertTrue(text != null && text.contains(words), text);
    }

    private static byte[] tampered(byte[] commit) {
        return (new String(commit, UTF_8) + "More\n").getBytes(UTF_8);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ed25519", "rsa", "ecdsa"})
    void ssh(String type) throws IOException {
        String allowed = signWithSsh(type);
        byte[] commit = commit();

        assertNull(objection(allowed, commit, 0));
        assertSays("does not verify", objection(allowed, tampered(commit), 0));
        String fingerprint = run(temp, "ssh-keygen", "-lf", "id.pub").split(" ", -1)[1];
        assertSays(
                fingerprint + ", which is not among",
                objection(Author.keyOf("other").allowedSigner(), commit, 0));
    }

    private String gpg(String... arguments) throws IOException {
        Stream<String> program = Stream.of(
                "gpg",
                "--homedir",
                gnupg.toString(),
                "--batch",
                "--quiet",
                "--no-auto-check-trustdb",
                "--passphrase",
                "");
        return run(temp, Stream.concat(program, Stream.of(arguments)).toArray(String[]::new));
    }

    /** Makes a key, has the clone sign with it, and returns its fingerprint. */
    private String signWithGpg(String name, String algorithm, String usage, String expiry) throws IOException {
        if (!Files.exists(gnupg)) {
            Files.createDirectory(
                    gnupg, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            Programs.hook(temp, "gpg", "exec gpg --homedir '" + gnupg + "' \"$@\"");
            git(work, "config", "gpg.program", temp.resolve("hooks/gpg").toString());
        }
        gpg("--quick-generate-key", name + "@example.com", algorithm, usage, expiry);
        String fingerprint = gpg("--with-colons", "--list-keys", name + "@example.com")
                .lines()
                .filter(line -> line.startsWith("fpr:"))
                .findFirst()
                .orElseThrow()
                .split(":", -1)[9];
        git(work, "config", "user.signingKey", fingerprint);
        return fingerprint;
    }

    @ParameterizedTest
    @ValueSource(strings = {"ed25519", "rsa2048"})
    void openPgpUntilTheKeyExpiresOrIsRevoked(String algorithm) throws IOException {
        String other = gpg("--export", "--armor", signWithGpg("other", "ed25519", "sign", "never"));
        String key = signWithGpg("operator", algorithm, "sign", "2d");
        String allowed = gpg("--export", "--armor", key);
        byte[] commit = commit();

        assertNull(objection(allowed, commit, 0));
        assertNull(objection(gpg("--export", "--armor"), commit, 0));
        assertNull(objection(
                String.join("\n", other, Author.keyOf("a").allowedSigner(), allowed)
                        .replace("\n", "\r\n"),
                commit,
                0));
        assertSays("no allowed key verifies", objection(other, commit, 0));
        assertSays("no allowed key verifies", objection(allowed, tampered(commit), 0));
        assertSays(key + ", which has expired", objection(allowed, commit, 3));

        String revocation = Files.readString(gnupg.resolve("openpgp-revocs.d/" + key + ".rev"));
        revocation = revocation.substring(revocation.indexOf(PgpSigners.BEGIN));
        assertSays(
                "contains no OpenPGP public key",
                signers(allowed + "\n" + revocation).faults.toString());
        gpg(
                "--import",
                Files.writeString(temp.resolve("revocation"), revocation).toString());
        String revoked = gpg("--export", "--armor", key);
        for (String text : List.of(revoked, allowed + "\n" + revoked, revoked + "\n" + allowed))
            assertSays("is revoked", objection(text, commit, 0));
    }

    @Test
    void aSubkeyCountsWhileBothItAndItsPrimaryKeyDo() throws IOException {
        String key = signWithGpg("operator", "ed25519", "cert", "10d");
        String without = gpg("--export", "--armor", key);
        gpg("--quick-add-key", key, "ed25519", "sign", "2d");
        byte[] brief = commit();
        String allowed = gpg("--export", "--armor", key);
        assertNull(objection(allowed, brief, 0));
        assertSays("no allowed key verifies", objection(without, brief, 0));
        assertSays("has expired", objection(allowed, brief, 3));

        Path script = Files.writeString(temp.resolve("script"), "key 1\nrevkey\ny\n3\n\ny\nsave\n");
        gpg("--no-tty", "--command-file", script.toString(), "--edit-key", key);
        gpg("--quick-add-key", key, "ed25519", "sign", "never");
        byte[] lasting = commit();
        allowed = gpg("--export", "--armor", key);
        assertSays("is revoked", objection(allowed, brief, 0));
        assertNull(objection(allowed, lasting, 3));
        assertSays("has expired", objection(allowed, lasting, 11));
    }

    @Test
    void gitVerifiesTheDaemonsCommits() throws IOException {
        DaemonSigningKey key = Author.keyOf("daemon");
        Path allowed = Files.writeString(temp.resolve("signers"), key.allowedSigner() + "\n");
        try (GitStore store = GitStore.open(setup.settings(), new Signing(List.of(allowed), key))) {
            Calls.push(store, Calls.fetch(store), "status/fleet.yaml", "x");
        }
        assertSays(
                "Good \"git\" signature for ingot@localhost",
                git(origin.dir, "-c", "gpg.ssh.allowedSignersFile=" + allowed, "verify-commit", "main"));
        git(origin.dir, "fsck", "--strict");
    }

    @Test
    void aDecisionIsSignedAsConfiguredEvenWhenItIsRedoneOnANewTip() throws IOException {
        String allowed = signWithSsh("ed25519");
        git(work, "config", "commit.gpgSign", "true");
        git(work, "config", "user.name", "operator");
        git(work, "config", "user.email", "operator@example.com");
        try (WorkTree clone = WorkTree.find(work)) {
            clone.commit(Calls.writing("exclusions/a.yaml", "a"), "Exclude a");
            String theirs = origin.commit("main", "status/fleet.yaml", "x");
            clone.push("main");
            assertEquals(theirs, origin.parse("main").getParent(0).name());
            assertNull(objection(allowed, origin.parse("main").getRawBuffer(), 0));

            Files.delete(temp.resolve("id"));
            var failure = assertThrows(
                    GitException.class, () -> clone.commit(Calls.deleting("exclusions/a.yaml"), "Readmit a"));
            assertSays("the commit can't be signed", failure.getMessage());
            assertEquals("", git(work, "status", "--porcelain"));
            assertEquals(origin.tip("main"), clone.head().commit());
        }
    }
}
