package ingot.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.boot.harness.Waits;
import ingot.cluster.ClusterAccess;
import ingot.cluster.ClusterLink;
import ingot.cluster.Clusters;
import ingot.cluster.kube.KubeClusters;
import ingot.cluster.pki.Pki;
import ingot.daemon.Api;
import ingot.daemon.DaemonSettings;
import ingot.e2e.harness.FleetRepo;
import ingot.e2e.harness.InProcess;
import ingot.e2e.harness.Site;
import ingot.secrets.Key;
import ingot.secrets.RealSops;
import ingot.simulator.Rack;
import ingot.simulator.SimulatedHost;
import ingot.simulator.cluster.ClusterTiming;
import ingot.simulator.cluster.Kubernetes;
import ingot.simulator.cluster.ThreadScheduler;
import ingot.status.Condition;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.cluster.ClusterChange;
import ingot.status.cluster.ClusterRecord;
import ingot.status.file.StatusYaml;
import ingot.status.host.HostRecord;
import io.vertx.core.Vertx;
import io.vertx.core.net.NetSocket;
import io.vertx.ext.web.Router;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import java.util.stream.Stream;
import org.eclipse.jgit.revwalk.RevCommit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Runs a fleet on Secrets that sops has encrypted, and then searches all the daemon's output for secret values.
 *
 * <p>The hosts' cluster is simulated. A second cluster has a real PKI and uses the real Kubernetes client, against a
 * server that closes every connection.
 */
@Tag("outside")
class NoLeakTest extends Site {
    private static final String WRONG = "wrong-horse-battery";
    private static final String TOKEN = "template-horse-battery";
    private static final String NEXT = "next-horse-battery";

    private final Set<String> secrets = ConcurrentHashMap.newKeySet();
    private final Set<String> joinTokens = ConcurrentHashMap.newKeySet();
    private final Map<String, String> output = new HashMap<>();
    private final Vertx vertx = Vertx.vertx();
    private final ThreadScheduler scheduler = new ThreadScheduler();
    private final Kubernetes simulated = new Kubernetes(scheduler, ClusterTiming.QUICK);
    private final ByteArrayOutputStream librariesLog = new ByteArrayOutputStream();
    private final StreamHandler handler = new StreamHandler(librariesLog, new SimpleFormatter());
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private Key key;
    private KubeClusters real;
    private InProcess daemon;
    private int apiPort;

    @Test
    void noSecretIsInACommitALogAMetricOrAnAnswer() throws IOException {
        build(3);
        key = Key.loadOrCreate(flags.key);
        List<String> passwords = new ArrayList<>();
        for (SimulatedHost host : hosts())
            passwords.add(Files.readString(rack.secretsDir().resolve(host.secretName() + "/password")));
        Map<String, String> files = clusters();
        for (int i = 1; i <= 3; i++) files.putAll(login(i, i == 3 ? WRONG : passwords.get(i - 1), ""));
        files.putAll(template());
        push(files);
        serve();

        awaitReason(Reason.BMC_AUTH_REFUSED, hosts(3));
        awaitPhase(Phase.READY, hosts(1, 2));
        collectOutput("with a wrong password");

        push(login(3, passwords.get(2), ""));
        awaitPhase(Phase.READY, hosts());
        for (int i = 1; i <= 3; i++) push(login(i, NEXT, passwords.get(i - 1)));
        awaitEach(
                hosts(),
                "to have the previous password",
                record -> record.condition(Condition.PASSWORD_CURRENT) != null);
        collectOutput("in the rotation");

        String path = "secrets/" + host(1).secretName() + ".yaml";
        push(Map.of(path, pull().files.get(path).replaceFirst(" *previousPassword:.*\n", "")));
        awaitEach(hosts(1), "to lack its secret", record -> record.condition(Condition.BMC_REACHABLE) != null);
        assertContains(pull().of(host(1)).condition(Condition.BMC_REACHABLE).message(), path, "MAC");
        collectOutput("with a tampered Secret");

        for (int i = 1; i <= 3; i++) push(login(i, passwords.get(i - 1), ""));
        awaitEach(hosts(), "to be well", record -> record.conditions().isEmpty());
        await(
                "the clusters",
                () -> cluster("prod").phase() == Phase.READY && cluster("far").reason() == Reason.API_UNREACHABLE);
        collectOutput("at the end");
        assertContains(get("/api/v1/clusters/far/kubeconfig"), "client-key-data");
        assertEquals(
                List.of(1, 1, 2),
                hosts().stream().map(host -> host.counts().refusedLogins()).toList());
        assertInstalled(1, hosts());
        assertTrue(pull().of(host(1)).install().holdsSecrets());
        daemon.close();
        assertNoSecretInOutput();
    }

    private ClusterRecord cluster(String name) {
        return daemon.view().clusters().getOrDefault(name, ClusterRecord.NEW);
    }

    private Map<String, String> clusters() throws IOException {
        Map<String, String> files = rack.repository("powerCheckEvery: 500ms");
        for (SimulatedHost host : hosts())
            files.put(
                    host.path(), host.yaml("cluster: prod", "role: " + (host == host(1) ? "control-plane" : "worker")));
        files.put("prod.yaml", Rack.clusterYaml("prod", "198.18.0.10:6443", "components: [cni]"));
        files.put(
                "cni/a.yaml", "{apiVersion: apps/v1, kind: DaemonSet, metadata: {namespace: kube-system, name: cni}}");
        int port = Waits.result(vertx.createNetServer()
                        .connectHandler(NetSocket::close)
                        .listen(0, "127.0.0.1")
                        .toCompletionStage())
                .actualPort();
        files.put("far.yaml", Rack.clusterYaml("far", "127.0.0.1:" + port, "  pki: far"));
        Map<String, String> pki = new HashMap<>();
        Pki.create(Instant.now()).files().forEach((name, pem) -> {
            pki.put(name.replace('/', '-'), pem);
            if (name.endsWith(".key"))
                pem.lines().filter(line -> line.length() == 64).forEach(secrets::add);
        });
        files.put("secrets/far.yaml", encrypted("far", pki, ""));
        return files;
    }

    private Map<String, String> template() throws IOException {
        secrets.add(TOKEN);
        return Map.of(
                Rack.PROFILE_PATH,
                Rack.profileYaml(rack.image()) + "  userData: ../user-data\n",
                "user-data",
                "#!/bin/sh\ntoken={{secrets.app.token}}\n",
                "secrets/app.yaml",
                encrypted("app", Map.of("token", TOKEN), ""));
    }

    private Map<String, String> login(int number, String password, String previous) throws IOException {
        secrets.add(password);
        String name = host(number).secretName();
        Map<String, String> values = Map.of("username", "admin", "password", password, "previousPassword", previous);
        return Map.of(
                "secrets/" + name + ".yaml", encrypted(name, values, number == 2 ? "" : ", encrypted_regex: Data"));
    }

    private String encrypted(String name, Map<String, String> values, String rule) throws IOException {
        return RealSops.encrypt(
                dir,
                "age: " + key.recipient() + rule,
                "apiVersion: v1\nkind: Secret\nmetadata: {name: %s}\nstringData: %s\n"
                        .formatted(name, StatusYaml.JSON.writeValueAsString(values)));
    }

    private void serve() {
        Logger.getLogger("").addHandler(handler);
        rack.use(simulated);
        simulated.witness((cluster, change) -> {
            if (change instanceof ClusterChange.PutToken token) joinTokens.add(token.secret());
        });
        real = new KubeClusters(key);
        Clusters clusters = new Clusters() {
            @Override
            public CompletionStage<String> newPki(String cluster, List<String> recipients) {
                return simulated.newPki(cluster, recipients);
            }

            @Override
            public CompletionStage<String> encryptAgain(String pki, List<String> recipients) {
                return simulated.encryptAgain(pki, recipients);
            }

            @Override
            public ClusterLink open(ClusterAccess access, Runnable onNews) {
                return (access instanceof ClusterAccess.GivenPki ? real : simulated).open(access, onNews);
            }
        };
        DaemonSettings usual = flags.settings();
        daemon = start(new DaemonSettings(
                usual.git(),
                usual.dataDir(),
                usual.key(),
                null,
                usual.poll(),
                false,
                usual.listen(),
                usual.boot(),
                clusters,
                DaemonSettings.Guards.NONE,
                null));
        Router router = Router.router(vertx);
        Api.mount(router, daemon.provisioner());
        apiPort = Waits.result(vertx.createHttpServer()
                        .requestHandler(router)
                        .listen(0, "127.0.0.1")
                        .toCompletionStage())
                .actualPort();
    }

    private String apiToken() throws IOException {
        return Files.readString(flags.dataDir.resolve("api-token")).strip();
    }

    private String get(String path) throws IOException {
        var request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + apiPort + path))
                .header("Authorization", "Bearer " + apiToken());
        HttpResponse<String> answer =
                Waits.result(http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()));
        assertEquals(200, answer.statusCode(), path + ": " + answer.body());
        return answer.body();
    }

    private void collectOutput(String when) throws IOException {
        List<String> paths = new ArrayList<>(List.of("/healthz", "/readyz", "/api/v1/status"));
        for (SimulatedHost host : hosts())
            Stream.of("/diag", "/logs").forEach(what -> paths.add("/api/v1/hosts/" + host.name() + what));
        for (String path : paths) output.put(path + " " + when, get(path));
        output.put("the metrics " + when, daemon.metrics().text());
        assertContains(daemon.metrics().text(), "ingot_host_status{", "ingot_bmc_errors_total{");
    }

    private void assertNoSecretInOutput() throws IOException {
        secrets.add(apiToken());
        Files.readAllLines(flags.key).stream()
                .filter(line -> !line.startsWith("#"))
                .forEach(secrets::add);
        for (SimulatedHost host : hosts()) {
            HostRecord record = pull().of(host);
            String attempt = host.name() + " " + record.install().id();
            secrets.addAll(List.of(key.sign("installer", attempt), key.sign("first-boot", attempt)));
        }
        assertFalse(joinTokens.isEmpty());
        secrets.addAll(joinTokens);
        Kubernetes.authorities(pull().files.get("status/clusters/prod.pki.age")).forEach((name, text) -> {
            if (name.endsWith(".key")) secrets.add(text.strip());
        });
        secrets.add("PRIVATE KEY-----");

        for (RevCommit commit : repo.daemonsCommits(FleetRepo.MAIN))
            output.put("commit " + commit.name(), commit.getFullMessage() + repo.files(commit.name()));
        handler.flush();
        output.put("the log", daemon.log() + librariesLog.toString(UTF_8));
        try (Stream<Path> logs = Files.walk(flags.dataDir.resolve("logs"))) {
            for (Path file : logs.filter(Files::isRegularFile).toList())
                output.put(file.toString(), new String(Files.readAllBytes(file), UTF_8));
        }
        assertContains(output.get("the log"), "BmcAuthRefused", "BmcHasPreviousPassword");
        for (String secret : secrets) {
            for (String form : forms(secret))
                output.forEach((where, text) -> assertFalse(text.contains(form), () -> secret + " is in " + where));
        }
    }

    /**
     * Returns the secret itself, and its Base64 form at each of the three offsets that it may have in a longer text.
     */
    private static List<String> forms(String secret) {
        byte[] bytes = secret.getBytes(UTF_8);
        List<String> forms = new ArrayList<>(List.of(secret));
        for (int skip = 0; skip < 3; skip++) {
            int end = bytes.length - (bytes.length - skip) % 3;
            forms.add(Base64.getEncoder().encodeToString(Arrays.copyOfRange(bytes, skip, end)));
        }
        return forms;
    }

    @AfterEach
    void stop() {
        Logger.getLogger("").removeHandler(handler);
        if (daemon != null) daemon.close();
        if (real != null) real.close();
        scheduler.close();
        Waits.result(vertx.close().toCompletionStage());
    }
}
