package ingot.boot.kubeadm;

import static ingot.boot.kubeadm.Runs.CONTROL_PLANE;
import static ingot.boot.kubeadm.Runs.MEDDLING;
import static ingot.boot.kubeadm.Runs.TOKEN;
import static ingot.boot.kubeadm.Runs.WORKER;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.boot.Order;
import ingot.fleet.ControlPlane;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.Yaml;

/** Checks the configuration and the files that a host gets for a kubeadm run. */
class KubeadmConfigTest {
    private static final String JOIN = """
            apiVersion: kubeadm.k8s.io/v1beta4
            kind: JoinConfiguration
            discovery: {tlsBootstrapToken: abcdef.0123456789abcdef, file: {kubeConfigPath: /var/lib/ingot/join/discovery.conf}}
            """;

    private static List<Object> documents(String text) {
        List<Object> documents = new ArrayList<>();
        new Yaml().loadAll(text).forEach(documents::add);
        return documents;
    }

    private static void assertConfig(String expected, Order.Join run) {
        assertEquals(documents(expected), documents(new KubeadmConfig(run).text()));
    }

    @Test
    void initKeepsTheUsersSettingsButNotOverIngots() {
        assertConfig("""
                apiVersion: kubeadm.k8s.io/v1beta4
                kind: InitConfiguration
                bootstrapTokens: [{ttl: 1s, usages: [authentication], groups: ["system:bootstrappers:unused"]}]
                localAPIEndpoint: {advertiseAddress: 192.0.2.101, bindPort: 7443}
                nodeRegistration:
                  name: node-01
                  criSocket: unix:///run/crio/crio.sock
                  taints: []
                  kubeletExtraArgs: [{name: v, value: "2"}, {name: node-ip, value: 192.0.2.101}]
                ---
                apiVersion: kubeadm.k8s.io/v1beta4
                kind: ClusterConfiguration
                kubernetesVersion: v1.34.3
                controlPlaneEndpoint: api.example.com:6443
                certificatesDir: /etc/kubernetes/pki
                clusterName: mine
                networking: {podSubnet: 10.244.0.0/16}
                apiServer:
                  extraArgs: [{name: service-account-issuer, value: a}, {name: service-account-issuer, value: "b\\n---\\nkind: c"}]
                ---
                {apiVersion: kubelet.config.k8s.io/v1beta1, kind: KubeletConfiguration, serverTLSBootstrap: true, maxPods: 50}
                ---
                {apiVersion: kubeproxy.config.k8s.io/v1alpha1, kind: KubeProxyConfiguration, mode: nftables}
                """, Runs.order(CONTROL_PLANE, null, MEDDLING));
    }

    @Test
    void volumePluginsLeaveAReadOnlyUsrUnlessTheUserPlacedThem() {
        String ours = new KubeadmConfig(Runs.initWithReadOnlyUsr(Map.of())).text();
        assertTrue(ours.contains("\"value\" : \"/var/lib/kubelet/volumeplugins\""), ours);
        assertTrue(ours.contains("\"volumePluginDir\" : \"/var/lib/kubelet/volumeplugins\""), ours);

        Map<String, String> placed =
                Map.of("ClusterConfiguration", """
                {"controllerManager": {"extraArgs": [{"name": "flex-volume-plugin-dir", "value": "/opt/a"}]}}
                """, "KubeletConfiguration", "{\"volumePluginDir\": \"/opt/a\"}");
        assertConfig(
                new KubeadmConfig(Runs.order(CONTROL_PLANE, null, placed)).text(), Runs.initWithReadOnlyUsr(placed));
    }

    @Test
    void workerJoinsAsAWorkerWhateverTheUserWrote() {
        assertConfig(JOIN + """
                timeouts: {discovery: 9m}
                nodeRegistration:
                  name: node-01
                  taints: [{key: gpu, value: "true", effect: NoSchedule}]
                  kubeletExtraArgs: [{name: node-ip, value: 192.0.2.101}]
                """, Runs.order(WORKER, TOKEN, MEDDLING));
    }

    @Test
    void controlPlaneHostWithoutAnAddressLeavesItToKubeadm() {
        assertConfig(
                JOIN + """
                controlPlane: {}
                nodeRegistration: {name: node-01, taints: [], kubeletExtraArgs: []}
                """, Runs.order("01", Runs.host(null, CONTROL_PLANE), "api.example.com:6443", TOKEN, Map.of()));
    }

    @Test
    void hostThatIsTheEndpointListensOnItsPort() {
        var host = Runs.host("192.0.2.1", CONTROL_PLANE);
        assertTrue(new KubeadmConfig(Runs.order("01", host, "192.0.2.1:8443", null, Map.of()))
                .text()
                .contains("\"bindPort\" : 8443"));
        assertFalse(new KubeadmConfig(Runs.order("01", host, "192.0.2.10:8443", null, Map.of()))
                .text()
                .contains("bindPort"));
    }

    @Test
    void workerOfAnExternalClusterGetsOnlyWhatAJoinNeeds() {
        var run = new Order.Join(
                "01",
                "node-01",
                Runs.host(null, WORKER),
                new ControlPlane.External("prod", ControlPlane.Join.KUBEADM, List.of()),
                "api:443",
                TOKEN,
                Map.of("ca.crt", "a", "ca.key", "b"),
                0,
                false,
                false);
        assertEquals(
                Set.of("/var/lib/ingot/join/ca.crt", KubeadmFiles.DISCOVERY, "/var/lib/ingot/join/kubeadm.yaml"),
                KubeadmFiles.of(run).keySet());
    }

    @Test
    void controlPlaneHostsRenewOnDifferentDaysThatEveryMonthHas() {
        List<String> days = IntStream.range(0, 12)
                .mapToObj(slot -> KubeadmFiles.of(new Order.Join(
                                "01",
                                "n",
                                Runs.host(null, CONTROL_PLANE),
                                new ControlPlane.Kubeadm("1.34.3", "api:443", Map.of(), null),
                                "api:443",
                                TOKEN,
                                Map.of("ca.crt", ""),
                                slot,
                                false,
                                false))
                        .get("/etc/systemd/system/ingot-renew.timer")
                        .replaceAll("(?s).*OnCalendar=\\*-\\*-(\\d+) .*", "$1"))
                .toList();
        assertEquals(List.of("1", "4", "7", "10", "13", "16", "19", "22", "25", "28", "3", "6"), days);
    }
}
