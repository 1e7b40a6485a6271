package ingot.boot.kubeadm;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.boot.Order;
import ingot.boot.harness.FakeHosts;
import ingot.boot.harness.ServedFixture;
import ingot.boot.harness.Waits;
import ingot.cluster.harness.ApiClient;
import ingot.cluster.harness.ControlPlane;
import ingot.status.report.Call;
import ingot.status.report.NodeReport.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Has the real reporter script and the real kubeadm upgrade the add-ons on a real API server. Only the join is faked.
 * The test needs unshare.
 */
@Tag("outside")
class RealAddOnsTest extends ServedFixture {
    private static final String CORE = "/api/v1/namespaces/kube-system/";
    private static final String COREDNS = "/apis/apps/v1/namespaces/kube-system/deployments/coredns";
    private static final String KUBE_PROXY = "/apis/apps/v1/namespaces/kube-system/daemonsets/kube-proxy";
    private static final String OLD = "1.33.0";

    private ControlPlane plane;
    private ApiClient admin;
    private StandInSystem system;

    @BeforeEach
    void found() throws IOException {
        plane = ControlPlane.start(dir.resolve("plane"));
        admin = plane.admin();
        configMap(
                "kubelet-config", "kubelet", "apiVersion: kubelet.config.k8s.io/v1beta1", "kind: KubeletConfiguration");
        configMap("coredns", "Corefile", ".:53 {}");
        admin.post("/api/v1/nodes", """
                metadata: {name: node-01, annotations: {kubeadm.alpha.kubernetes.io/cri-socket: "unix:///no-runtime"}}""");

        system = new StandInSystem(dir.resolve("node"));
        system.program("systemctl", "");
        system.program("kubeadm", """
                case $1 in
                version) exec '%1$s' "$@" ;;
                upgrade) exec '%2$s' --map-root-user '%1$s' "$@" --rootfs "$INGOT_ROOT" ;;
                esac""".formatted(StandInSystem.find("kubeadm"), StandInSystem.find("unshare")));
        // kubectl formats the kubeconfig the way kubeadm does.
        String administrator = plane.kubeconfig("admin", List.of("kubeadm:cluster-admins"));
        system.write("etc/kubernetes/admin.conf", plane.kubectl(administrator, "config view --raw"));
        system.write("etc/kubernetes/kubelet.conf", plane.kubeconfig("system:node:node-01", List.of("system:nodes")));
        system.write("etc/kubernetes/manifests/kube-apiserver.yaml", "");
        system.write("var/lib/kubelet/instance-config.yaml", "containerRuntimeEndpoint: unix:///no-runtime\n");
        Order order = Runs.upgrade(plane.endpoint(), plane.pki().files(), Map.of());
        hosts.orders = (attempt, call) -> {
            if (!(call instanceof Call.Node node)) return new Order.Done();
            return List.of(Outcome.NONE, Outcome.RUNNING).contains(node.report().outcome()) ? order : new Order.Done();
        };
    }

    @AfterEach
    void switchOff() {
        if (system != null) system.cutPower();
        if (plane != null) plane.close();
    }

    @Test
    void theLastHostUpgradesThoseThatTheClusterHas() throws IOException {
        mirrorPod("node-02", OLD);
        Process first = join();
        Waits.until("kubeadm to start", () -> log().contains("Reading configuration") || !first.isAlive());
        // A real kubelet creates the mirror pod some time after the join has ended.
        mirrorPod("node-01", ControlPlane.VERSION);
        assertSucceeds(first);
        assertTrue(log().contains("[node-02] have not been upgraded"), this::log);
        assertEquals(List.of(404, 404), List.of(admin.status(COREDNS), admin.status(KUBE_PROXY)));

        admin.delete(CORE + "pods/kube-apiserver-node-02?gracePeriodSeconds=0");
        mirrorPod("node-02", ControlPlane.VERSION);
        assertSucceeds(join());
        String current = image(COREDNS);
        assertEquals(404, admin.status(KUBE_PROXY), this::log);

        admin.patch(COREDNS, "spec: {template: {spec: {containers: [{name: coredns, image: 'coredns:v1.11.1'}]}}}");
        assertNotEquals(current, image(COREDNS));
        configMap(
                "kube-proxy",
                "config.conf",
                "apiVersion: kubeproxy.config.k8s.io/v1alpha1",
                "kind: KubeProxyConfiguration",
                "mode: nftables");
        assertSucceeds(join());
        assertEquals(current, image(COREDNS));
        assertTrue(image(KUBE_PROXY).endsWith("/kube-proxy:v" + ControlPlane.VERSION), image(KUBE_PROXY));
        assertTrue(admin.text(CORE + "configmaps/kube-proxy").contains("mode: nftables"));
    }

    private Process join() throws IOException {
        Files.deleteIfExists(system.path("var/lib/ingot/state"));
        return system.start(
                ReporterScript.of(
                        callUrl("booted"), pin(), FakeHosts.FIRST_BOOT_TOKEN, Set.of(ReporterScript.Trait.MEMBER)),
                "call");
    }

    private void assertSucceeds(Process reporter) {
        assertDoesNotThrow(() -> Waits.result(reporter.onExit()), this::log);
        assertEquals("01 succeeded", system.read("var/lib/ingot/state").strip(), this::log);
    }

    private String log() {
        return system.read("var/lib/ingot/kubeadm.log");
    }

    private String image(String workload) {
        return admin.get(workload).at("/spec/template/spec/containers/0/image").asText();
    }

    private void configMap(String name, String key, String... lines) {
        admin.post(
                CORE + "configmaps",
                "{metadata: {name: %s}, data: {%s: \"%s\"}}".formatted(name, key, String.join("\\n", lines)));
    }

    /**
     * Creates the mirror pod of an API server. kubeadm reads the address in the annotation, and never connects to it.
     */
    private void mirrorPod(String node, String version) {
        admin.post(CORE + "pods", """
                metadata:
                  name: kube-apiserver-%1$s
                  labels: {component: kube-apiserver, tier: control-plane}
                  annotations: {kubeadm.kubernetes.io/kube-apiserver.advertise-address.endpoint: "192.0.2.101:6443"}
                spec: {nodeName: %1$s, containers: [{name: kube-apiserver, image: "kube-apiserver:v%2$s"}]}
                """.formatted(node, version));
    }
}
