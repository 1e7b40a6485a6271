package ingot.boot.firstboot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.fleet.SecretValues;
import ingot.fleet.harness.Repo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Feeds the rendered files to the programs that really read them. The test needs root, ignition, ignition-validate, and
 * netplan's generator under the name netplan-generate.
 */
@Tag("outside")
@Timeout(60)
class RealReadersTest {
    @TempDir
    Path dir;

    /** Asserts that the command succeeds and prints nothing, so that a warning counts as a failure. */
    private static void assertSilent(String... command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        assertEquals("", new String(process.getInputStream().readAllBytes(), UTF_8));
        assertEquals(0, process.waitFor());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                DeclaredHosts.ADDRESS,
                DeclaredHosts.INTERFACES,
                DeclaredHosts.INTERFACES + DeclaredHosts.ADDRESS
            })
    void ignitionTakesOurConfigAndItsChild(String spec) throws IOException, InterruptedException {
        String ours = DeclaredHosts.of(spec).ignition();
        String child = RenderingTest.decoded(new ObjectMapper().readTree(ours).at("/ignition/config/merge/0/source"));
        for (String config : List.of(ours, child)) {
            assertSilent(
                    "ignition-validate",
                    Files.writeString(dir.resolve("config.ign"), config).toString());
        }
    }

    @Test
    void ignitionMergesTheTwoWithoutANetwork() throws IOException, InterruptedException {
        Files.writeString(
                dir.resolve("config.ign"),
                DeclaredHosts.of(DeclaredHosts.ADDRESS).ignition());
        String script = """
                cd "$1" || exit
                IGNITION_CONFIG_FILE=config.ign ignition -platform file -stage fetch-offline -root "$1" -log-to-stdout \\
                    -config-cache merged -state-file state -neednet neednet >log 2>&1 || cat log
                [ ! -e neednet ]
                """;
        assertSilent("unshare", "--net", "sh", "-c", script, "sh", dir.toString());

        JsonNode merged = new ObjectMapper().readTree(dir.resolve("merged").toFile());
        assertEquals(
                List.of(
                        "/etc/hostname",
                        "/etc/ingot/call-home",
                        "/etc/systemd/network/10-ingot-boot0.network",
                        "/etc/NetworkManager/system-connections/ingot-boot0.nmconnection",
                        "/etc/motd.d/ingot.conf"),
                merged.at("/storage/files").findValuesAsText("path"));
        assertEquals(
                "ingot-call-home.service", merged.at("/systemd/units/0/name").asText());
    }

    /** OpenShift's worker.ign has only the address of the real config, and the authority of that server. */
    @Test
    void aConfigThatPointsToAnotherKeepsThatPointerAndItsAuthority() throws IOException, InterruptedException {
        assertSilent("sh", "-c", """
                cd "$0" && openssl req -x509 -newkey rsa:2048 -nodes -keyout key -out ca -subj /CN=cluster \\
                    -addext subjectAltName=IP:127.0.0.1 2>/dev/null""", dir.toString());
        String pointer = """
                {"ignition": {"version": "3.2.0", "config": {"merge": [{"source": "https://127.0.0.1:22623/worker"}]},
                  "timeouts": {"httpTotal": 20},
                  "security": {"tls": {"certificateAuthorities": [{"source": "data:text/plain;charset=utf-8;base64,%s"}]}}}}
                """.formatted(Base64.getEncoder().encodeToString(Files.readAllBytes(dir.resolve("ca"))));
        DesiredState state = Repo.small()
                .with("debian.yaml", Repo.profile("ignition: w.ign"))
                .with("w.ign", pointer)
                .read();
        Host host = state.hosts().get("n1");
        Files.writeString(
                dir.resolve("config.ign"), IgnitionConfig.of(host, state.profileOf(host), SecretValues.NONE, ""));
        Files.writeString(
                dir.resolve("worker"),
                "{\"ignition\": {\"version\": \"3.2.0\"}, \"storage\": {\"files\": [{\"path\": \"/etc/kubernetes/kubeconfig\"}]}}");
        String script = """
                cd "$1" && ip link set lo up || exit
                openssl s_server -accept 127.0.0.1:22623 -cert ca -key key -WWW >server.log 2>&1 </dev/zero &
                trap 'kill $!' EXIT
                IGNITION_CONFIG_FILE=config.ign ignition -platform file -stage fetch -root "$1" -log-to-stdout \\
                    -config-cache merged -state-file state -neednet neednet >log 2>&1 || cat log
                """;
        assertSilent("unshare", "--net", "sh", "-c", script, "sh", dir.toString());

        List<String> paths = new ObjectMapper()
                .readTree(dir.resolve("merged").toFile())
                .at("/storage/files")
                .findValuesAsText("path");
        assertTrue(paths.containsAll(List.of("/etc/ingot/call-home", "/etc/kubernetes/kubeconfig")), paths::toString);
    }

    @Test
    void netplanMakesTheBondAndTheVlans() throws IOException, InterruptedException {
        Path file = Files.createDirectories(dir.resolve("etc/netplan")).resolve("50.yaml");
        String config = NetworkConfig.of(DeclaredHosts.of(DeclaredHosts.INTERFACES + DeclaredHosts.ADDRESS)
                .host());
        Files.writeString(file, "network:\n" + config.indent(2));
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        assertSilent("netplan-generate", "--root-dir", dir.toString());

        assertMade("bond0.netdev", "Mode=802.3ad", "MACAddress=52:54:00:00:00:01", "MTUBytes=9000");
        assertMade("bond0.network", "Address=192.0.2.101/24", "Address=192.0.2.102/24", "Gateway=192.0.2.1", "VLAN=no");
        assertMade("boot0.network", "Bond=bond0", "MTUBytes=9000");
        assertMade("enx525400000002.network", "Bond=bond0");
        assertMade("data.network", "VLAN=data.7");
        assertMade("data.7.netdev", "Id=7");
        assertMade("data.7.network", "Address=203.0.113.5/25", "Address=203.0.113.200/25");
    }

    private void assertMade(String name, String... lines) throws IOException {
        List<String> made = Files.readAllLines(dir.resolve("run/systemd/network/10-netplan-" + name));
        assertTrue(made.containsAll(List.of(lines)), name + ": " + made);
    }
}
