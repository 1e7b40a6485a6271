package ingot.boot.kubeadm;

import static ingot.boot.kubeadm.Runs.CONTROL_PLANE;
import static ingot.boot.kubeadm.Runs.MEDDLING;
import static ingot.boot.kubeadm.Runs.TOKEN;
import static ingot.boot.kubeadm.Runs.WORKER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import ingot.boot.Order;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Checks the generated configuration with the real kubeadm, which must be version 1.34. */
@Tag("outside")
class RealKubeadmTest {
    @TempDir
    Path dir;

    private String validate(Order.Join run) throws IOException, InterruptedException {
        var config = new KubeadmConfig(run);
        Path discovery = Files.writeString(dir.resolve("discovery.conf"), config.discovery());
        Path file = Files.writeString(
                dir.resolve("kubeadm.yaml"), config.text().replace(KubeadmFiles.DISCOVERY, discovery.toString()));
        Process kubeadm = new ProcessBuilder("kubeadm", "config", "validate", "--config", file.toString())
                .redirectErrorStream(true)
                .start();
        String output = new String(kubeadm.getInputStream().readAllBytes(), UTF_8);
        return kubeadm.waitFor() + " " + output.strip();
    }

    static Stream<Arguments> runs() {
        return Stream.of(Map.<String, String>of(), MEDDLING)
                .flatMap(config -> Stream.of(
                        arguments("init", Runs.order(CONTROL_PLANE, null, config)),
                        arguments("control-plane join", Runs.order(CONTROL_PLANE, TOKEN, config)),
                        arguments("worker join", Runs.order(WORKER, TOKEN, config))));
    }

    @ParameterizedTest(name = "{index}: {0}")
    @MethodSource("runs")
    void acceptsTheConfiguration(String what, Order.Join run) throws Exception {
        assertEquals("0 ok", validate(run), what);
    }

    @Test
    void makesNoPodThatNeedsAWritableUsr() throws Exception {
        Order.Join run = Runs.initWithReadOnlyUsr(Map.of());
        assertEquals("0 ok", validate(run));
        var command = new ProcessBuilder(
                "kubeadm", "init", "phase", "control-plane", "all", "--dry-run", "--config", "kubeadm.yaml");
        command.environment().put("KUBEADM_INIT_DRYRUN_DIR", dir.toString());
        Process kubeadm =
                command.directory(dir.toFile()).redirectErrorStream(true).start();
        String output = new String(kubeadm.getInputStream().readAllBytes(), UTF_8);
        assertEquals(0, kubeadm.waitFor(), output);
        String pod = Files.readString(dir.resolve("kube-controller-manager.yaml"));
        assertTrue(pod.contains(" path: /var/lib/kubelet/volumeplugins\n") && !pod.contains("/usr/libexec"), pod);
    }

    @Test
    void namesAFieldThatTheUserMistyped() throws Exception {
        String verdict = validate(Runs.order(CONTROL_PLANE, null, Map.of("ClusterConfiguration", "{\"network\": {}}")));
        assertTrue(verdict.matches("(?s)[1-9].*unknown field \"network\".*"), verdict);
    }
}
