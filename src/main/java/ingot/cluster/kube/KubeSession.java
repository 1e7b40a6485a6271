package ingot.cluster.kube;

import ingot.cluster.kubeadm.BootstrapTokens;
import ingot.cluster.kubeadm.StoredConfig;
import ingot.cluster.wire.Https;
import ingot.cluster.wire.Pings;
import ingot.cluster.wire.RequestFault;
import ingot.status.cluster.ClusterView;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.certificates.v1.CertificateSigningRequest;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The connections and informers of one uninterrupted session with an API server. After any trouble the whole session is
 * discarded, so that no dead connection is reused and everything is listed afresh.
 */
final class KubeSession {
    private static final Duration READY_EVERY = Duration.ofSeconds(5);

    final KubeApi api;
    final String id;
    final GateInformers gates;
    private final KubernetesClient client;
    private final Instant opened;
    private final AtomicBoolean silent = new AtomicBoolean();
    private final Informer<Node> nodes;
    private final Informer<CertificateSigningRequest> csrs;
    /** This is null if hosts join without kubeadm. */
    private final @Nullable Informer<Secret> tokens;

    private final Runnable onChange;
    private volatile boolean lacksKubeadmConfig;
    private final KubeCsrs parser = new KubeCsrs();
    private long lastReady = System.nanoTime();

    /** Opens a session, and blocks until everything has been listed. A failure is a {@link RequestFault}. */
    KubeSession(
            KubeExecutors executors,
            KubeLogin login,
            boolean usesKubeadm,
            KubernetesSerialization models,
            Runnable onChange) {
        this.onChange = onChange;
        opened = executors.now();
        HttpClient.Builder http =
                Https.builder(Pings.on(executors.vertx(), () -> silent.set(true)), login.api(opened), login.token());
        client = client(executors, login.endpoint(), http, models);
        api = new KubeApi(new Https(client.getHttpClient()), login.endpoint());
        try {
            askReady();
            id = api.get("/api/v1/namespaces/kube-system").at("/metadata/uid").asText();
            if (id.isEmpty()) throw RequestFault.unreachable("does not answer as Kubernetes does");
            nodes = new Informer<>(client.nodes(), onChange);
            csrs = new Informer<>(client.certificates().v1().certificateSigningRequests(), onChange);
            lacksKubeadmConfig = usesKubeadm && StoredConfig.isMissing(api);
            tokens = !usesKubeadm
                    ? null
                    : new Informer<>(
                            client.secrets()
                                    .inNamespace("kube-system")
                                    .withLabels(BootstrapTokens.LABELS)
                                    .withField("type", BootstrapTokens.TYPE),
                            onChange);
        } catch (RuntimeException e) {
            client.close();
            throw e;
        }
        gates = new GateInformers(api, client, onChange);
    }

    private static KubernetesClient client(
            KubeExecutors executors, String endpoint, HttpClient.Builder http, KubernetesSerialization models) {
        Config config = Config.empty();
        config.setMasterUrl("https://" + endpoint + "/");
        config.setRequestTimeout(20_000);
        config.setRequestRetryBackoffLimit(0);
        config.setWatchReconnectInterval(250);
        return new KubernetesClientBuilder()
                .withConfig(config)
                .withKubernetesSerialization(models)
                .withTaskExecutor(executors.events)
                .withHttpClientFactory(new HttpClient.Factory() {
                    @Override
                    public HttpClient.Builder newBuilder() {
                        return http;
                    }

                    @Override
                    public HttpClient.Builder newBuilder(Config ignored) {
                        return http;
                    }
                })
                .build();
    }

    /**
     * Checks the session, and throws a {@link RequestFault} if the server is gone.
     *
     * @return false if a new session should take over, because a watch can't be resumed or half of the client
     *     certificate's life has passed
     */
    boolean check(Instant now) {
        if (silent.get()) throw RequestFault.silent();
        // Open watches prove little: they stay open when the server loses etcd or no longer accepts the credentials.
        if (System.nanoTime() - lastReady > READY_EVERY.toNanos()
                || !informers().stream().allMatch(Informer::watching)) {
            askReady();
            if (lacksKubeadmConfig && !StoredConfig.isMissing(api)) {
                lacksKubeadmConfig = false;
                onChange.run();
            }
        }
        return informers().stream().noneMatch(Informer::lost)
                && Duration.between(opened, now).abs().compareTo(KubeLogin.VALIDITY.dividedBy(2)) < 0;
    }

    private void askReady() {
        try {
            api.get("/readyz");
        } catch (RequestFault e) {
            if (e.code() == 500) throw RequestFault.unreachable("says that it is not ready");
            // A server that is busy, or that hides this path, has still answered.
            if (e.code() != 403 && e.code() != 404 && e.code() != 429) throw e;
        }
        lastReady = System.nanoTime();
    }

    private List<Informer<?>> informers() {
        return tokens == null ? List.of(nodes, csrs) : List.of(nodes, csrs, tokens);
    }

    Map<String, ClusterView.Node> nodes() {
        return KubeNodes.read(nodes.list());
    }

    List<ClusterView.Csr> csrs() {
        return parser.read(csrs.list());
    }

    Map<String, Instant> tokens() {
        return tokens == null ? Map.of() : BootstrapTokens.read(tokens.list());
    }

    boolean lacksKubeadmConfig() {
        return lacksKubeadmConfig;
    }

    /** Stops the informers, and lets the requests that are under way finish. */
    void stopWatching() {
        informers().forEach(Informer::stop);
        gates.stop();
    }

    void close() {
        stopWatching();
        client.close();
    }
}
