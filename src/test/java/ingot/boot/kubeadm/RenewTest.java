package ingot.boot.kubeadm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.boot.harness.Waits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the real renewal script, with stand-ins for kubeadm and the pods. */
@Tag("outside")
class RenewTest {
    private static final String MANIFESTS = "etc/kubernetes/manifests/";
    private static final String MANIFEST =
            "metadata:\n  labels:\n    tier: control-plane\nspec:\n    - --bind-address=%s\n";

    private StandInSystem system;

    @BeforeEach
    void install(@TempDir Path dir) throws IOException {
        system = new StandInSystem(dir);
        system.write(MANIFESTS + "etcd.yaml", MANIFEST.formatted("unused"));
        system.write(
                MANIFESTS + "kube-apiserver.yaml", MANIFEST.formatted("192.0.2.101") + "    - --secure-port=7443\n");
        system.write(MANIFESTS + "kube-controller-manager.yaml", MANIFEST.formatted("0.0.0.0"));
        system.write(MANIFESTS + "kube-scheduler.yaml", MANIFEST.formatted("::1"));
        system.program("sleep", "");
        system.program("kubeadm", "echo \"$*\" >>calls");
        // A pod's process id changes whenever its label does.
        system.program("pidof", "echo 1$(sed -n 's/.*ingot-renewed: \"\\(.*\\)\"/\\1/p' " + MANIFESTS + "$1.yaml)");
        system.program("curl", "for url; do :; done; echo $url >>calls; echo 200");
    }

    private int renew() throws IOException {
        String script =
                KubeadmFiles.of(Runs.order(Runs.CONTROL_PLANE, null, Map.of())).get("/var/lib/ingot/renew");
        return Waits.result(system.start(script, "").onExit()).exitValue();
    }

    private List<String> restarted() {
        return List.of("etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler").stream()
                .filter(name -> system.read(MANIFESTS + name + ".yaml").contains("ingot-renewed"))
                .toList();
    }

    @Test
    void renewsAndThenRestartsEachPod() throws IOException {
        assertEquals(0, renew());
        assertEquals("""
                certs renew all
                http://127.0.0.1:2381/health
                https://192.0.2.101:7443/readyz
                https://127.0.0.1:10257/healthz
                https://[::1]:10259/healthz
                """, system.read("calls"));
        assertEquals(4, restarted().size());
    }

    @Test
    void replacesLastMonthsLabelAndNeedsNoLocalEtcd() throws IOException {
        Files.delete(system.path(MANIFESTS + "etcd.yaml"));
        String before = "metadata:\n  labels:\n    ingot-renewed: \"7\"\n    tier: control-plane\n";
        system.write(MANIFESTS + "kube-scheduler.yaml", before);
        assertEquals(0, renew());
        assertEquals(before, system.read(MANIFESTS + "kube-scheduler.yaml").replaceAll("\\d{10}", "7"));
        assertEquals(List.of("kube-apiserver", "kube-controller-manager", "kube-scheduler"), restarted());
    }

    /** An API server answers 403 while it starts, until it has read its roles. */
    @ParameterizedTest
    @ValueSource(ints = {403, 500})
    void stopsAtAPodThatIsNotHealthy(int status) throws IOException {
        system.program("curl", "case $* in *readyz) echo " + status + " ;; *) echo 200 ;; esac");
        assertEquals(1, renew());
        assertEquals(List.of("etcd", "kube-apiserver"), restarted());
        assertTrue(system.read("console").contains("kube-apiserver has not come back"));
    }

    @Test
    void takesNoOldProcessForARestartedOne() throws IOException {
        system.program("pidof", "echo 1 2");
        assertEquals(1, renew());
        assertEquals(List.of("etcd"), restarted());
    }

    @Test
    void restartsNothingIfTheRenewalFails() throws IOException {
        system.program("kubeadm", "exit 1");
        assertEquals(1, renew());
        assertEquals(List.of(), restarted());
    }
}
