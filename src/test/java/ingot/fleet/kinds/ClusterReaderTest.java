package ingot.fleet.kinds;

import static ingot.fleet.harness.Repo.assertHosts;
import static ingot.fleet.harness.Repo.assertOneProblem;
import static ingot.fleet.harness.Repo.document;
import static ingot.fleet.harness.Repo.fleet;
import static ingot.fleet.harness.Repo.host;
import static ingot.fleet.harness.Repo.profile;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import ingot.fleet.Cluster;
import ingot.fleet.ControlPlane;
import ingot.fleet.DesiredState;
import ingot.fleet.Member;
import ingot.fleet.Member.Taint;
import ingot.fleet.SecretValues;
import ingot.fleet.SourceLocation;
import ingot.fleet.harness.Repo;
import ingot.fleet.template.UserData;
import ingot.secrets.Key;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ClusterReaderTest {
    static final String KUBEADM = "kubeadm: {version: v1.34.3, endpoint: API.example.com}\n";
    private static final String NETWORK = "networks: [{cidr: 192.0.2.0/24, domain: example.com}]\n";
    private static final String CONFIGURED = KUBEADM.replace("}", ", config: kubeadm.yaml}");

    /** Returns a repository in which n1 is the control plane of the cluster prod, and n2 is in no cluster. */
    static Repo withCluster(String spec) {
        return Repo.small()
                .with("fleet.yaml", fleet(NETWORK))
                .with("k8s/prod.yaml", document("Cluster", "prod", spec))
                .with("n1.yaml", member(1, "role: control-plane"));
    }

    /** Returns a Host in the cluster prod. The lines in {@code more} start on line 13. */
    private static String member(int n, String more) {
        return host(n, "cluster: prod\naddress: 192.0.2." + n + "\n" + more);
    }

    @Test
    void readsAClusterWithItsDefaults() {
        DesiredState state = withCluster(KUBEADM + """
                readyWhen:
                  - {apiVersion: apps/v1, kind: Deployment, namespace: kube-system, name: coredns, condition: Available}
                  - {apiVersion: a.example/v1, kind: Version, name: v, condition: Failing, status: false, optional: true}
                """).read();
        assertEquals(List.of(), state.problems());
        assertEquals(
                new Cluster(
                        "prod",
                        new SourceLocation("k8s/prod.yaml", 1),
                        new ControlPlane.Kubeadm("1.34.3", "api.example.com:6443", Map.of(), null),
                        List.of(),
                        List.of(
                                new Cluster.ReadyWhen(
                                        "apps/v1", "Deployment", "kube-system", "coredns", "Available", "True", false),
                                new Cluster.ReadyWhen("a.example/v1", "Version", null, "v", "Failing", "False", true)),
                        1,
                        Cluster.Drain.HOLD),
                state.clusters().get("prod"));
        assertEquals(
                ";node-role.kubernetes.io/control-plane:NoSchedule",
                state.hosts().get("n1").member().marks());
        assertNull(state.hosts().get("n2").member());
    }

    @Test
    void labelsMergeWithTheDefaultsAndTaintsReplaceThem() {
        DesiredState state = withCluster(KUBEADM)
                .with(
                        "fleet.yaml",
                        fleet(NETWORK
                                + "hostDefaults: {role: worker, labels: {a: 1, b: yes}, taints: ['d:NoExecute']}"))
                .with("n1.yaml", member(1, "role: control-plane\ntaints: []"))
                .with(
                        "n3.yaml",
                        member(3, "labels: {a: null, x.io/c: }\ntaints: [k=v:NoSchedule, {key: k, effect: noexecute}]"))
                .read();
        assertEquals(List.of(), state.problems());
        assertEquals("a=1,b=yes;", state.hosts().get("n1").member().marks());
        Member worker = state.hosts().get("n3").member();
        assertEquals(Member.Role.WORKER, worker.role());
        assertEquals(Map.of("b", "yes", "x.io/c", ""), worker.labels());
        assertEquals(List.of(new Taint("k", "v", "NoSchedule"), new Taint("k", "", "NoExecute")), worker.taints());
    }

    @Test
    void aTemplateKnowsTheCluster() {
        DesiredState state = withCluster(KUBEADM)
                .with("n2.yaml", member(2, ""))
                .with("debian.yaml", profile("userData: t"))
                .with(
                        "t",
                        "#!{{cluster}} {{role}} {{kubernetesVersion}} {{kubernetesMinor}}{{#controlPlane}} {{endpointHost}} {{endpointPort}}{{/controlPlane}}")
                .read();
        assertEquals(
                List.of("#!prod control-plane 1.34.3 1.34 api.example.com 6443", "#!prod worker 1.34.3 1.34"),
                state.hosts().values().stream()
                        .map(host -> new UserData(state.profileOf(host).userData())
                                .render(host, SecretValues.NONE)
                                .parts()
                                .get(0)
                                .text())
                        .toList());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            requestors: [a]                                  | add join: self
            join: self, requestors: ['system:anonymous']     | users that log in
            join: self, requestors: ['system:bootstrap:*']   | whole names
            """)
    void requestorsAreNamedUsersOfHostsThatJoinByThemselves(String fields, String words) {
        Repo repo =
                new Repo().with("c.yaml", Repo.document("Cluster", "c", "external: {kubeconfig: k, " + fields + "}"));
        Repo.assertOneProblem(repo.read(), "c.yaml:6: ", words);
    }

    static Stream<Arguments> badClusters() {
        String gate = KUBEADM + "readyWhen: [{apiVersion: v1, kind: Node, name: a, condition: Ready}]";
        return Stream.of(
                arguments("maxUnavailable: 2", "needs kubeadm or external"),
                arguments(KUBEADM + "external: {kubeconfig: k}", "only one of"),
                arguments(KUBEADM + "maxUnavailable: 0", "from 1"),
                arguments(KUBEADM.replace("v1.34.3", "1.30.9"), "1.31 or later"),
                arguments(KUBEADM.replace("v1.34.3", "1.34"), "whole Kubernetes version"),
                arguments(KUBEADM.replace("API", "https://api"), "without https://"),
                arguments(KUBEADM.replace(".com", ".com:70000"), "HOST:PORT"),
                arguments(KUBEADM.replace("API.example.com", "192.0.2.300"), "HOST:PORT"),
                arguments(CONFIGURED, "add k8s/kubeadm.yaml"),
                arguments(gate.replace(", condition: Ready", ""), "readyWhen[0].condition is missing"),
                arguments(gate.replace("Ready}", "Ready, status: Green}"), "True, False, Unknown"),
                arguments(gate.replace("name: a", "name: a/b"), "without '/'"),
                arguments("kubeadm: [", "not valid YAML"));
    }

    @ParameterizedTest
    @MethodSource("badClusters")
    void anInvalidClusterFreezesItsMembersAlone(String spec, String words) {
        DesiredState state = withCluster(spec).read();
        assertOneProblem(state, "k8s/prod.yaml:", words);
        assertFrozen(state);
    }

    private static void assertFrozen(DesiredState state) {
        assertHosts(state, Set.of("n2"), Set.of("n1"));
        assertEquals(Map.of(), state.clusters());
        assertEquals(state.invalidHosts().get("n1"), state.invalidClusters().get("prod"));
    }

    @Test
    void twoClustersCannotShareAnEndpoint() {
        DesiredState state = withCluster(KUBEADM)
                .with("b.yaml", document("Cluster", "b", KUBEADM.replace(".com", ".com:6443")))
                .read();
        assertFrozen(state);
        assertTrue(state.invalidClusters().get("b").message().contains("also used at k8s/prod.yaml:6"));
    }

    @Test
    void anInvalidFleetFreezesClustersSinceItsRecipientsAreUnknown() {
        DesiredState state =
                withCluster(KUBEADM).with("fleet.yaml", fleet("retries: x")).read();
        assertEquals(Map.of(), state.clusters());
        assertEquals("fleet.yaml", state.invalidClusters().get("prod").file());
    }

    static Stream<Arguments> badMembers() {
        return Stream.of(
                arguments(member(3, "").replace("prod", "prd"), 11, "did you mean 'prod'?"),
                arguments(member(3, "role: master"), 13, "control-plane, worker"),
                arguments(member(3, "").replace("n3", "a".repeat(52) + ".example.com"), 4, "shorten it to 63"),
                arguments(member(3, "labels: {a b: c}"), 13, "can't have the key"),
                arguments(member(3, "labels: {a: -c}"), 13, "can't have the value '-c'"),
                arguments(member(3, "labels: [a=b]"), 13, "must be a mapping"),
                arguments(member(3, "taints: [a=b]"), 13, "KEY=VALUE:EFFECT"),
                arguments(member(3, "taints: [{key: a, effect: Never}]"), 13, "effect 'Never'"),
                arguments(member(3, "taints: [{key: a}]"), 13, "taints[0].effect is missing"),
                arguments(member(3, "taints: [a=1:NoSchedule, a=2:NoSchedule]"), 13, "listed twice"),
                arguments(member(3, "").replace("profile", "#"), 5, "'state: adopted'"),
                arguments(host(3, "taints: [a:NoExecute]"), 11, "spec.taints needs a cluster"),
                arguments(host(3, "cluster: ext\nrole: control-plane"), 12, "workers only"));
    }

    @ParameterizedTest
    @MethodSource("badMembers")
    void aBadMemberFreezesItselfAlone(String text, int line, String words) {
        DesiredState state = withCluster(KUBEADM)
                .with("ext.yaml", document("Cluster", "ext", "external: {kubeconfig: k}"))
                .with("x.yaml", text)
                .read();
        assertOneProblem(state, "x.yaml:" + line + ": ", words);
        assertEquals(Set.of("n1", "n2"), state.hosts().keySet());
        assertEquals(Set.of("ext", "prod"), state.clusters().keySet());
    }

    @Test
    void aControlPlaneHostNeedsAnAddressAndStillCountsWhileFrozen() {
        DesiredState state = withCluster(KUBEADM)
                .with("n1.yaml", host(1, "cluster: prod\nrole: control-plane"))
                .read();
        assertOneProblem(state, "n1.yaml:5: ", "spec.address is missing");
    }

    static Stream<Arguments> doubtfulLayouts() {
        String second = member(3, "role: control-plane");
        String three = second + "---\n" + member(4, "role: control-plane");
        return Stream.of(
                arguments(withCluster(KUBEADM).with("n3.yaml", second), "k8s/prod.yaml:1", "with 2 than with 1"),
                arguments(
                        withCluster(KUBEADM).with("n1.yaml", member(1, "")),
                        "k8s/prod.yaml:1",
                        "no control-plane host"),
                arguments(withCluster(KUBEADM.replace("1.34.3", "1.37.0")), "k8s/prod.yaml:6", "up to 1.36"),
                arguments(
                        withCluster(KUBEADM.replace(".com", ".org")),
                        "k8s/prod.yaml:6",
                        "such as 'n1' are in example.com"),
                arguments(
                        withCluster(KUBEADM).with("n3.yaml", host(3, "cluster: prod")),
                        "n3.yaml:5",
                        "serving certificate"),
                arguments(
                        withCluster(KUBEADM.replace("API", "n3")).with("n3.yaml", three),
                        "k8s/prod.yaml:6",
                        "is the host 'n3' itself"),
                arguments(
                        withCluster(KUBEADM.replace("API.example.com", "192.0.2.4"))
                                .with("n3.yaml", three),
                        "k8s/prod.yaml:6",
                        "is the host 'n4' itself"));
    }

    @ParameterizedTest
    @MethodSource("doubtfulLayouts")
    void aDoubtfulLayoutIsAWarning(Repo repo, String place, String words) {
        DesiredState state = repo.read();
        assertOneProblem(state, place + ": warning: ", words);
        assertEquals(Map.of(), state.invalidHosts());
        assertEquals(Map.of(), state.invalidClusters());
    }

    @Test
    void kubeadmsFileMayRepeatWhatIngotSets() {
        DesiredState state =
                withCluster(CONFIGURED).with("k8s/kubeadm.yaml", """
                apiVersion: kubeadm.k8s.io/v1beta4
                kind: ClusterConfiguration
                kubernetesVersion: v1.34.3
                controlPlaneEndpoint: api.example.com
                certificatesDir: /etc/kubernetes/pki/
                ---
                {apiVersion: kubelet.config.k8s.io/v1beta1, kind: KubeletConfiguration, serverTLSBootstrap: yes, maxPods: 50}
                """).read();
        assertEquals(List.of(), state.problems());
        Map<String, String> config = state.clusters().get("prod").controlPlane().config();
        assertEquals(Set.of("ClusterConfiguration", "KubeletConfiguration"), config.keySet());
        assertTrue(config.get("KubeletConfiguration").endsWith("\"serverTLSBootstrap\":true,\"maxPods\":50}"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            kubeadm.k8s.io/v1beta3        | Cluster | a: b                                                    | 1 | kubeadm config migrate
            kubeadm.k8s.io/v1beta4        | Reset   | a: b                                                    | 1 | not used by init or join
            kubeadm.k8s.io/v1beta4        | Cluster | kubernetesVersion: v1.33.0                              | 3 | disagrees with 1.34.3
            kubeadm.k8s.io/v1beta4        | Cluster | controlPlaneEndpoint: a:1                               | 3 | disagrees with api.example.com:6443
            kubeadm.k8s.io/v1beta4        | Cluster | apiServer: {extraArgs: {audit-log-maxage: "30"}}        | 3 | apiServer.extraArgs must be a list
            kubeadm.k8s.io/v1beta4        | Join    | nodeRegistration: {kubeletExtraArgs: {v: "2"}}          | 3 | kubeletExtraArgs must be a list
            kubeadm.k8s.io/v1beta4        | Cluster | certificatesDir: /pki                                   | 3 | certificatesDir disagrees
            kubeadm.k8s.io/v1beta4        | Cluster | etcd: {external: {endpoints: [a]}}                      | 3 | etcd.external is not supported
            kubeadm.k8s.io/v1beta4        | Init    | nodeRegistration: {name: a}                             | 3 | own name
            kubeadm.k8s.io/v1beta4        | Init    | bootstrapTokens: [{token: hunter2}]                     | 3 | bootstrapTokens is set by ingot
            kubeadm.k8s.io/v1beta4        | Init    | localAPIEndpoint: {advertiseAddress: a}                 | 3 | own address
            kubeadm.k8s.io/v1beta4        | Join    | controlPlane: {localAPIEndpoint: {advertiseAddress: a}} | 3 | own address
            kubeadm.k8s.io/v1beta4        | Join    | discovery: {timeout: 1m}                                | 3 | discovery is set by ingot
            kubelet.config.k8s.io/v1beta1 | Kubelet | serverTLSBootstrap: false                               | 3 | must be true
            kubeadm.k8s.io/v1beta4        | Cluster | a: b: hunter2                                           | 3 | not valid YAML
            """)
    void aBadKubeadmFileFreezesTheCluster(String apiVersion, String kind, String more, int line, String words) {
        String text = "apiVersion: %s\nkind: %sConfiguration\n%s\n".formatted(apiVersion, kind, more);
        DesiredState state =
                withCluster(CONFIGURED).with("k8s/kubeadm.yaml", text).read();
        assertOneProblem(state, "k8s/kubeadm.yaml:" + line + ": ", words);
        assertFalse(state.problems().toString().contains("hunter2"));
        assertFrozen(state);
    }

    @Test
    void recipientsAreCheckedAndSorted() {
        List<String> keys =
                Stream.generate(() -> Key.generate().recipient()).limit(5).toList();
        assertEquals(
                keys.stream().sorted().toList(),
                recipients(String.join(", ", keys) + ", " + keys.get(0))
                        .policy()
                        .recipients());
        String key = keys.get(0);
        String mistyped = key.substring(0, 9) + (key.charAt(9) == 'q' ? 'p' : 'q') + key.substring(10);
        assertOneProblem(recipients(mistyped), "fleet.yaml:6", "wrong checksum");
        assertOneProblem(recipients(key.substring(0, 40)), "fleet.yaml:6", "not an age public key");
        DesiredState leaked = recipients("AGE-SECRET-KEY-1HUNTER2");
        assertOneProblem(leaked, "fleet.yaml:6", "is a private key");
        assertFalse(leaked.problems().toString().contains("HUNTER2"));
    }

    private static DesiredState recipients(String list) {
        return new Repo()
                .with("fleet.yaml", fleet("recipients: [" + list + "]"))
                .read();
    }
}
