package ingot.cluster.kube;

import com.fasterxml.jackson.databind.JsonNode;
import ingot.cluster.wire.Https;
import ingot.cluster.wire.RequestFault;
import ingot.fleet.Cluster.ReadyWhen;
import ingot.status.cluster.ClusterView.Fact;
import ingot.status.cluster.ClusterView.Presence;
import ingot.status.cluster.ClusterView.Subject;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an informer on the object of each readiness gate. Discovery can't be watched, so a kind that the cluster
 * doesn't serve is looked up again with back-off.
 */
final class GateInformers {
    private static final long MAX_PAUSE_SECONDS = 16;

    private final KubeApi api;
    private final KubernetesClient client;
    private final Runnable onChange;
    private final Map<ReadyWhen, State> states = new ConcurrentHashMap<>();
    private volatile boolean stopped;

    private sealed interface State {}

    private record Watched(Informer<GenericKubernetesResource> informer) implements State {}

    private record Unwatched(Subject subject, long since, long pauseSeconds) implements State {}

    GateInformers(KubeApi api, KubernetesClient client, Runnable onChange) {
        this.api = api;
        this.client = client;
        this.onChange = onChange;
    }

    /**
     * Starts and stops informers to match the wanted gates. The method blocks, and only one thread may call it at a
     * time.
     */
    void update(List<ReadyWhen> wanted) {
        for (ReadyWhen gate : List.copyOf(states.keySet())) {
            if (!wanted.contains(gate) && states.remove(gate) instanceof Watched old)
                old.informer().stop();
        }
        for (ReadyWhen gate : wanted) {
            if (stopped) break;
            State state = states.get(gate);
            long pause = 1;
            if (state instanceof Watched watched) {
                if (!watched.informer().lost()) continue;
                watched.informer().stop();
            } else if (state instanceof Unwatched waiting) {
                if (System.nanoTime() - waiting.since() < TimeUnit.SECONDS.toNanos(waiting.pauseSeconds())) continue;
                pause = Math.min(2 * waiting.pauseSeconds(), MAX_PAUSE_SECONDS);
            }
            states.put(gate, look(gate, pause));
            onChange.run();
        }
        if (stopped) stop();
    }

    /** Forgets the failed lookups, because the components that were just applied may have brought new kinds. */
    void lookAgain() {
        states.values().removeIf(Unwatched.class::isInstance);
    }

    private State look(ReadyWhen gate, long pause) {
        Subject subject;
        try {
            KubeApi.Kind kind = api.discover(gate.apiVersion()).get(gate.kind());
            if (kind != null) {
                var all = client.genericKubernetesResources(kind.context());
                var scoped = kind.namespaced() ? all.inNamespace(KubeApi.orDefault(gate.namespace())) : all;
                return new Watched(new Informer<>(scoped.withField("metadata.name", gate.name()), onChange));
            }
            subject = absent("The cluster has no kind %s in %s.".formatted(gate.kind(), gate.apiVersion()));
        } catch (RuntimeException e) {
            RequestFault fault = RequestFault.of(e);
            subject = fault.code() == 404
                    ? absent(gate + " does not exist.")
                    : new Subject(Presence.UNKNOWN, List.of(), fault.sentence(gate + " can't be looked up: the API"));
        }
        return new Unwatched(subject, System.nanoTime(), pause);
    }

    /** Returns what is known about the gate's object, or null until it has been looked up. */
    @Nullable
    Subject subject(ReadyWhen gate) {
        State state = states.get(gate);
        if (!(state instanceof Watched watched)) return state instanceof Unwatched waiting ? waiting.subject() : null;
        List<GenericKubernetesResource> found = watched.informer().list();
        if (found.isEmpty()) return absent(gate + " does not exist.");
        JsonNode status =
                Https.JSON.valueToTree(found.get(0).getAdditionalProperties().getOrDefault("status", Map.of()));
        List<Fact> facts = status.path("conditions")
                .valueStream()
                .map(condition -> new Fact(
                        condition.path("type").asText(""),
                        condition.path("status").asText(""),
                        condition.path("message").asText("")))
                .toList();
        return new Subject(Presence.FOUND, facts, "");
    }

    private static Subject absent(String detail) {
        return new Subject(Presence.ABSENT, List.of(), detail);
    }

    void stop() {
        stopped = true;
        for (State state : states.values()) {
            if (state instanceof Watched watched) watched.informer().stop();
        }
    }
}
