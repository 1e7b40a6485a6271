package ingot.cluster.harness;

import static java.util.stream.Collectors.joining;

import ingot.cluster.ClusterLink;
import ingot.cluster.kube.KubeClusters;
import ingot.cluster.pki.CertifiedKey;
import ingot.cluster.pki.Kubeconfig;
import ingot.cluster.pki.Pki;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Runs a real control plane as plain processes on loopback: etcd, kube-apiserver and kube-controller-manager. kubeadm
 * makes the certificates and bindings. There is no scheduler and no node lifecycle controller, so a Node stays as it
 * last reported.
 */
public final class ControlPlane implements AutoCloseable {
    public static final String VERSION = "1.34.3";

    private final Path dir;
    private final Pki pki;
    private final KubeClusters.Ports ports;
    private final List<String> addresses;
    private final List<String> names;
    private final int peerPort = freePort();
    private final Map<String, Program> running = new LinkedHashMap<>();
    private final ApiClient admin;

    private ControlPlane(Path dir, Pki pki, KubeClusters.Ports ports, List<String> addresses, List<String> names) {
        this.dir = dir;
        this.pki = pki;
        this.ports = ports;
        this.addresses = addresses;
        this.names = names;
        admin = client("admin", List.of("system:masters"));
    }

    /** Starts a control plane on 127.0.0.1, with new certificate authorities. */
    public static ControlPlane start(Path dir) {
        return start(dir, Pki.create(Instant.now()).files(), freePorts(), List.of("127.0.0.1"));
    }

    /**
     * Starts a control plane, and returns once the API is ready and the controllers run.
     *
     * @param authorities the files that {@link ClusterLink#authorities} returns
     * @param addresses loopback addresses. Each gets a member of etcd, named cp-1, cp-2 and so on, and the first also
     *     gets the API server
     */
    public static ControlPlane start(
            Path dir, Map<String, String> authorities, KubeClusters.Ports ports, List<String> addresses) {
        List<String> names = IntStream.rangeClosed(1, addresses.size())
                .mapToObj(number -> "cp-" + number)
                .toList();
        return start(dir, authorities, ports, addresses, names);
    }

    /** Starts a control plane whose etcd members have these names. */
    public static ControlPlane start(
            Path dir,
            Map<String, String> authorities,
            KubeClusters.Ports ports,
            List<String> addresses,
            List<String> names) {
        var plane = new ControlPlane(dir, Pki.given("authorities", authorities), ports, addresses, names);
        try {
            plane.makeCertificates();
            addresses.forEach(plane::launchEtcd);
            plane.startApiServer();
            plane.startControllers();
            return plane;
        } catch (RuntimeException | AssertionError e) {
            plane.close();
            throw e;
        }
    }

    public static KubeClusters.Ports freePorts() {
        return new KubeClusters.Ports(freePort(), freePort());
    }

    private static int freePort() {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the API server's HOST:PORT. */
    public String endpoint() {
        return addresses.get(0) + ":" + ports.api();
    }

    public KubeClusters.Ports ports() {
        return ports;
    }

    public Pki pki() {
        return pki;
    }

    /** Returns a client in the group system:masters. */
    public ApiClient admin() {
        return admin;
    }

    public ApiClient client(String user, List<String> groups) {
        return new ApiClient(endpoint(), pki.cluster().identity().certificate(), identity(user, groups), null);
    }

    public String kubeconfig(String user, List<String> groups) {
        return Kubeconfig.write("test", endpoint(), pki.cluster().identity().chain(), identity(user, groups));
    }

    /** Returns a kubeconfig that logs in with a bearer token. */
    public String kubeconfig(String token) {
        return """
                apiVersion: v1
                kind: Config
                current-context: test
                clusters: [{name: test, cluster: {server: "https://%s", certificate-authority: "%s"}}]
                users: [{name: test, user: {token: "%s"}}]
                contexts: [{name: test, context: {cluster: test, user: test}}]
                """.formatted(endpoint(), dir.resolve("pki/ca.crt").toAbsolutePath(), token);
    }

    private CertifiedKey identity(String user, List<String> groups) {
        return pki.cluster().client(user, groups, Instant.now(), Duration.ofDays(1));
    }

    /** Returns a client for the JSON gateway of the etcd member at this address. */
    public ApiClient etcd(String address) {
        CertifiedKey client = pki.etcd().client("test", List.of(), Instant.now(), Duration.ofDays(1));
        return new ApiClient(address + ":" + ports.etcd(), pki.etcd().identity().certificate(), client, null);
    }

    /** Returns a kubelet that has not joined yet. {@code token} is ID.SECRET. */
    public StandInKubelet kubelet(String name, String token) {
        return new StandInKubelet(endpoint(), pki.cluster().identity().certificate(), name, token);
    }

    /**
     * Returns the kubelet of the host that ran {@code kubeadm init}. That kubelet needs no token, and has registered
     * its Node.
     */
    public StandInKubelet founder(String name) {
        StandInKubelet kubelet = kubelet(name, "");
        kubelet.register(identity("system:node:" + name, List.of("system:nodes")));
        return kubelet;
    }

    /**
     * Runs the real kubectl, which must succeed, and returns what it printed. The arguments are split at white space.
     */
    public String kubectl(String kubeconfig, String arguments) {
        write("kubectl.conf", kubeconfig);
        return Program.run(dir, "kubectl --kubeconfig kubectl.conf " + arguments);
    }

    /** Runs the real kubectl, and returns what it printed whether or not it succeeded. */
    public String kubectlSays(String kubeconfig, String arguments) {
        write("kubectl.conf", kubeconfig);
        try (var kubectl = new Program(dir, "kubectl --kubeconfig kubectl.conf " + arguments)) {
            kubectl.awaitEnd();
            return kubectl.said();
        }
    }

    private void makeCertificates() {
        pki.files().forEach((path, pem) -> write("pki/" + path, pem));
        write("admin.conf", kubeconfig("admin", List.of("system:masters")));
        // kubeadm won't advertise loopback. The address here only becomes a name in the certificates.
        write("kubeadm.yaml", """
                apiVersion: kubeadm.k8s.io/v1beta4
                kind: InitConfiguration
                localAPIEndpoint: {advertiseAddress: 192.0.2.1}
                nodeRegistration: {name: cp-1, criSocket: "unix://%1$s/no-runtime"}
                ---
                apiVersion: kubeadm.k8s.io/v1beta4
                kind: ClusterConfiguration
                kubernetesVersion: v%2$s
                controlPlaneEndpoint: "%3$s"
                certificatesDir: "%1$s/pki"
                encryptionAlgorithm: ECDSA-P256
                apiServer: {certSANs: %4$s}
                etcd: {local: {serverCertSANs: %4$s, peerCertSANs: %4$s}}
                """.formatted(dir.toAbsolutePath(), VERSION, endpoint(), addresses));
        Program.run(dir, "kubeadm init phase certs all --config kubeadm.yaml");
    }

    private void launchEtcd(String address) {
        String peers = addresses.stream()
                .map(each -> "%s=https://%s:%d".formatted(memberName(each), each, peerPort))
                .collect(joining(","));
        running.put(
                address, new Program(dir, """
                etcd --name=%1$s --data-dir=%1$s --initial-cluster=%5$s --logger=zap
                --listen-client-urls=https://%2$s:%3$d --advertise-client-urls=https://%2$s:%3$d
                --listen-peer-urls=https://%2$s:%4$d --initial-advertise-peer-urls=https://%2$s:%4$d
                --client-cert-auth --trusted-ca-file=pki/etcd/ca.crt
                --cert-file=pki/etcd/server.crt --key-file=pki/etcd/server.key
                --peer-client-cert-auth --peer-trusted-ca-file=pki/etcd/ca.crt
                --peer-cert-file=pki/etcd/peer.crt --peer-key-file=pki/etcd/peer.key
                """.formatted(memberName(address), address, ports.etcd(), peerPort, peers)));
    }

    private String memberName(String address) {
        return names.get(addresses.indexOf(address));
    }

    /** Kills the etcd member at this address, as a power cut would. */
    public void stopEtcd(String address) {
        running.remove(address).close();
    }

    /**
     * Starts the API server, and returns once it is ready. CSRs get no watch cache, so that compacting etcd expires a
     * watch on them.
     */
    public void startApiServer() {
        ApiClient etcd = etcd(addresses.get(0));
        running.get(addresses.get(0)).await("etcd", () -> etcd.status("/health") == 200);
        var server = new Program(dir, """
                kube-apiserver --bind-address=%1$s --advertise-address=%1$s --secure-port=%2$d
                --allow-privileged --endpoint-reconciler-type=none --service-cluster-ip-range=10.96.0.0/24
                --etcd-servers=https://%1$s:%3$d --etcd-cafile=pki/etcd/ca.crt
                --etcd-certfile=pki/apiserver-etcd-client.crt --etcd-keyfile=pki/apiserver-etcd-client.key
                --tls-cert-file=pki/apiserver.crt --tls-private-key-file=pki/apiserver.key --client-ca-file=pki/ca.crt
                --service-account-key-file=pki/sa.pub --service-account-signing-key-file=pki/sa.key
                --service-account-issuer=https://kubernetes.default.svc.cluster.local
                --authorization-mode=Node,RBAC --enable-bootstrap-token-auth --enable-admission-plugins=NodeRestriction
                --disable-admission-plugins=ServiceAccount,TaintNodesByCondition
                --watch-cache-sizes=certificatesigningrequests.certificates.k8s.io#0
                """.formatted(addresses.get(0), ports.api(), ports.etcd()));
        running.put("api", server);
        server.await("the API server", () -> admin.status("/readyz") == 200);
    }

    /** Kills the API server. */
    public void stopApiServer() {
        running.remove("api").close();
    }

    public void restartApiServer() {
        stopApiServer();
        startApiServer();
    }

    private void startControllers() {
        var controllers = new Program(dir, """
                kube-controller-manager --kubeconfig=admin.conf --secure-port=0 --leader-elect=false
                --cluster-signing-cert-file=pki/ca.crt --cluster-signing-key-file=pki/ca.key
                --controllers=csrsigning,csrapproving,tokencleaner,bootstrapsigner,disruption
                """);
        running.put("controllers", controllers);
        Program.run(dir, "kubeadm init phase upload-config kubeadm --config kubeadm.yaml --kubeconfig admin.conf");
        Program.run(dir, "kubeadm init phase bootstrap-token --config kubeadm.yaml --kubeconfig admin.conf");
        bind("kubeadm:cluster-admins", "cluster-admin", "kubeadm:cluster-admins");
        controllers.await(
                "the controller manager",
                () -> admin.text("/api/v1/namespaces/kube-public/configmaps/cluster-info")
                        .contains("jws-kubeconfig-"));
    }

    /** Creates a ClusterRoleBinding, and returns its path. */
    public String bind(String name, String role, String group) {
        String bindings = "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings";
        admin.post(bindings, """
                metadata: {name: "%s"}
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "%s"}
                subjects: [{apiGroup: rbac.authorization.k8s.io, kind: Group, name: "%s"}]
                """.formatted(name, role, group));
        return bindings + "/" + name;
    }

    private void write(String path, String text) {
        try {
            Files.createDirectories(dir.resolve(path).getParent());
            Files.writeString(dir.resolve(path), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        running.values().forEach(Program::close);
        running.clear();
    }
}
