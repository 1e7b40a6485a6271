package ingot.git.transport;

import static ingot.git.GitException.Kind.LOST_RACE;
import static ingot.git.GitException.Kind.REFUSED;
import static ingot.git.GitException.Kind.UNREACHABLE;
import static ingot.git.harness.Calls.fails;
import static ingot.git.harness.Calls.fetch;
import static ingot.git.harness.Calls.push;
import static ingot.git.harness.Calls.pushing;
import static ingot.git.harness.Calls.writing;
import static ingot.git.harness.Programs.git;
import static ingot.git.harness.Programs.run;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.git.GitException;
import ingot.git.GitStore;
import ingot.git.Tips;
import ingot.git.checkout.WorkTree;
import ingot.git.harness.Programs;
import ingot.git.harness.WithOrigin;
import ingot.git.store.RealGitTest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests against OpenSSH's server. */
@Tag("outside")
class SshTest extends WithOrigin {
    private Process sshd;
    private int port;

    @BeforeEach
    void serve() throws IOException, InterruptedException {
        origin.commit("main", "a.yaml", "a");
        key("host", "ed25519", "");
        key("host-ecdsa", "ecdsa", "");
        setup.sshKey = key("client", "ed25519", "");
        Files.copy(temp.resolve("client.pub"), temp.resolve("authorized"));
        try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Path config = Files.writeString(temp.resolve("sshd_config"), """
                ListenAddress 127.0.0.1:%d
                HostKey %2$s/host
                HostKey %2$s/host-ecdsa
                AuthorizedKeysFile %2$s/authorized
                AuthenticationMethods publickey
                PidFile none
                StrictModes no
                """.formatted(port, temp));
        String user = System.getProperty("user.name");
        // Started by root, sshd wants the folder that its service would make.
        if (user.equals("root")) Files.createDirectories(Path.of("/run/sshd"));
        Path log = temp.resolve("sshd.log");
        sshd = new ProcessBuilder("/usr/sbin/sshd", "-D", "-e", "-f", config.toString())
                .redirectError(log.toFile())
                .start();
        Programs.until(() -> log.toFile().length() > 0);
        assertTrue(Files.readString(log).contains("Server listening"), Files.readString(log));
        setup.url = "ssh://%s@127.0.0.1:%d%s".formatted(user, port, origin.dir);
        setup.knownHosts = know("host");
    }

    @AfterEach
    void stop() throws InterruptedException {
        sshd.destroy();
        sshd.waitFor();
    }

    private Path key(String name, String type, String passphrase) throws IOException {
        run(temp, "ssh-keygen", "-q", "-t", type, "-N", passphrase, "-f", name);
        return temp.resolve(name);
    }

    private Path know(String key) throws IOException {
        return Files.writeString(
                temp.resolve("known_hosts"),
                "[127.0.0.1]:%d %s".formatted(port, Files.readString(temp.resolve(key + ".pub"))));
    }

    @Test
    void fetchesPushesAndTellsARaceFromARefusal() throws IOException {
        origin.commit("topic", "other.yaml", "not the default branch");
        GitStore store = start();
        Tips tips = push(store, fetch(store), "status/s", "1");
        origin.commit("main", "b.yaml", "b");

        fails(LOST_RACE, "pushed first", pushing(store, tips, "status/s", "2"));
        tips = push(store, fetch(store), "status/s", "2");
        Programs.hook(origin.dir, "pre-receive", RealGitTest.PROTECT_MAIN);
        fails(REFUSED, "main is protected", pushing(store, tips, "status/s", "3"));

        assertEquals(Map.of("a.yaml", "a", "b.yaml", "b", "status/s", "2"), origin.files("main"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"rsa", "ecdsa"})
    void takesOtherKeysAndHashedKnownHosts(String type) throws IOException {
        setup.sshKey = key(type, type, "");
        Files.writeString(temp.resolve("authorized"), Files.readString(temp.resolve(type + ".pub")));
        run(temp, "ssh-keygen", "-H", "-f", know("host-ecdsa").toString());

        assertEquals(origin.tip("main"), fetch(start()).revision());
    }

    @Test
    void refusesAnUnknownOrChangedHostKeyUntilTheFileIsCorrected() throws IOException {
        String fingerprint = run(temp, "ssh-keygen", "-lf", "host.pub").split(" ", 3)[1];
        Files.writeString(setup.knownHosts, "");
        GitStore store = start();
        fails(UNREACHABLE, "is unknown", store.remote().fetch());
        assertEquals("", Files.readString(setup.knownHosts));

        key("former", "ed25519", "");
        know("former");
        fails(
                UNREACHABLE,
                "is not the one in the known-hosts file: it showed ssh-ed25519 " + fingerprint,
                store.remote().fetch());

        know("host");
        assertEquals(origin.tip("main"), fetch(store).revision());
    }

    @Test
    void saysWhatIsWrongWithTheKey() throws IOException {
        setup.sshKey = key("stranger", "ed25519", "");
        fails(
                UNREACHABLE,
                "refused the login with this SSH key",
                start().remote().fetch());
        setup.sshKey = key("locked", "ed25519", "a passphrase");
        fails(UNREACHABLE, "without a passphrase", restart().remote().fetch());
        setup.sshKey = temp.resolve("client.pub");
        fails(UNREACHABLE, "is not an SSH private key", restart().remote().fetch());
        setup.sshKey = temp.resolve("missing");
        fails(UNREACHABLE, "Can't read the SSH key", restart().remote().fetch());
    }

    @Test
    void aReadOnlyKeyIsARefusal() throws IOException {
        String gate =
                "case $SSH_ORIGINAL_COMMAND in *receive-pack*) echo 'ERROR: this key is read only' >&2; exit 1;; esac; eval $SSH_ORIGINAL_COMMAND";
        Files.writeString(
                temp.resolve("authorized"),
                "command=\"%s\" %s".formatted(gate, Files.readString(temp.resolve("client.pub"))));
        GitStore store = start();

        fails(REFUSED, "the login may not write to it", pushing(store, fetch(store), "status/s", "s"));
    }

    @Test
    void namesAMissingRepositoryASilentServerAndAStoppedOne() throws IOException, InterruptedException {
        setup.url += "-missing";
        fails(UNREACHABLE, "There is no repository", start().remote().fetch());

        stop();
        fails(UNREACHABLE, "Can't connect to", restart().remote().fetch());

        try (var silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            setup.url = "ssh://git@127.0.0.1:%d/fleet.git".formatted(silent.getLocalPort());
            setup.timeout = Duration.ofMillis(500);
            fails(UNREACHABLE, "did not answer in time", restart().remote().fetch());
        }
    }

    @Test
    void aCheckoutUsesThePersonsOwnGit() throws IOException {
        String ssh = "ssh -F none -o BatchMode=yes -o IdentitiesOnly=yes -i %s -o UserKnownHostsFile=%s"
                .formatted(setup.sshKey, setup.knownHosts);
        git(temp, "clone", "-q", "-c", "core.sshCommand=" + ssh, setup.url, "checkout");
        origin.commit("main", "b.yaml", "b");

        try (WorkTree tree = WorkTree.find(temp.resolve("checkout"))) {
            tree.commit(writing("exclusions/a.yaml", "a"), "Exclude a");
            tree.push("main");
            assertEquals("## main...origin/main", git(temp.resolve("checkout"), "status", "--short", "--branch"));

            Programs.hook(origin.dir, "pre-receive", RealGitTest.PROTECT_MAIN);
            tree.commit(writing("exclusions/b.yaml", "b"), "Exclude b");
            assertTrue(assertThrows(GitException.class, () -> tree.push("main"))
                    .getMessage()
                    .contains("main is protected"));
        }
        assertEquals(
                Set.of("a.yaml", "b.yaml", "exclusions/a.yaml"),
                origin.files("main").keySet());
    }
}
