package ingot.cluster.kube;

import com.fasterxml.jackson.databind.JsonNode;
import ingot.cluster.ClusterException;
import ingot.cluster.wire.Fault;
import ingot.cluster.wire.Https.Body;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One round of a drain. It never forces: a pod goes only by eviction. */
record Drainer(Api api) {
    private record Pod(String namespace, String name, String uid, JsonNode metadata) {
        @Override
        public String toString() {
            return namespace + "/" + name;
        }
    }

    void drain(String node, String uid) {
        if (!Nodes.cordon(api, node, uid)) return;
        List<Pod> pods = pods(node);
        if (pods.isEmpty()) return;
        Map<String, Fault> refusals = new HashMap<>();
        for (Pod pod : pods) {
            try {
                if (!pod.metadata().hasNonNull("deletionTimestamp")) evict(pod);
            } catch (Fault e) {
                if (e.code() == 0) throw e;
                refusals.put(pod.uid(), e);
            }
        }
        List<Pod> left = pods(node);
        for (Pod pod : left) {
            Fault refusal = refusals.get(pod.uid());
            if (refusal != null) throw new ClusterException(whyHeld(pod, refusal));
        }
        if (!left.isEmpty()) throw new ClusterException("The pod %s has not stopped yet.".formatted(left.get(0)));
    }

    private List<Pod> pods(String node) {
        return api.get("/api/v1/pods?fieldSelector=" + Api.escape("spec.nodeName=" + node))
                .path("items")
                .valueStream()
                .filter(Drainer::mustGo)
                .map(pod -> pod.path("metadata"))
                .map(metadata -> new Pod(
                        metadata.path("namespace").asText(),
                        metadata.path("name").asText(),
                        metadata.path("uid").asText(),
                        metadata))
                .sorted(Comparator.comparing(Pod::toString))
                .toList();
    }

    private static boolean mustGo(JsonNode pod) {
        return !List.of("Succeeded", "Failed").contains(pod.at("/status/phase").asText())
                && !pod.at("/metadata/annotations").has("kubernetes.io/config.mirror")
                && pod.at("/metadata/ownerReferences")
                        .valueStream()
                        .noneMatch(owner -> owner.path("controller").asBoolean()
                                && owner.path("kind").asText().equals("DaemonSet"));
    }

    private void evict(Pod pod) {
        api.send(
                "POST",
                "/api/v1/namespaces/%s/pods/%s/eviction".formatted(Api.escape(pod.namespace()), Api.escape(pod.name())),
                Body.json(Map.of(
                        "apiVersion",
                        "policy/v1",
                        "kind",
                        "Eviction",
                        "metadata",
                        Map.of("namespace", pod.namespace(), "name", pod.name()),
                        "deleteOptions",
                        Map.of("preconditions", Map.of("uid", pod.uid())))));
    }

    /** A budget answers 429, as does a busy server. Two budgets on one pod answer 500, and name neither. */
    private String whyHeld(Pod pod, Fault refusal) {
        List<String> budgets = refusal.code() == 429 || refusal.code() == 500 ? budgets(pod) : List.of();
        if (budgets.size() > 1)
            return "The pod %s can't be evicted, since several PodDisruptionBudgets cover it: %s."
                    .formatted(pod, String.join(", ", budgets));
        if (budgets.size() == 1 && refusal.code() == 429)
            return "The pod %s is held by the PodDisruptionBudget %s.".formatted(pod, budgets.get(0));
        return refusal.sentence("The pod %s was not evicted: the API".formatted(pod));
    }

    private List<String> budgets(Pod pod) {
        return api.get("/apis/policy/v1/namespaces/%s/poddisruptionbudgets".formatted(Api.escape(pod.namespace())))
                .path("items")
                .valueStream()
                .filter(budget ->
                        selects(budget.at("/spec/selector"), pod.metadata().path("labels")))
                .map(budget ->
                        pod.namespace() + "/" + budget.at("/metadata/name").asText())
                .sorted()
                .toList();
    }

    private static boolean selects(JsonNode selector, JsonNode labels) {
        return selector.isObject()
                && selector.path("matchLabels")
                        .propertyStream()
                        .allMatch(label -> label.getValue().equals(labels.path(label.getKey())))
                && selector.path("matchExpressions").valueStream().allMatch(rule -> {
                    JsonNode value = labels.path(rule.path("key").asText());
                    boolean listed = rule.path("values").valueStream().anyMatch(value::equals);
                    return switch (rule.path("operator").asText()) {
                        case "In" -> listed;
                        case "NotIn" -> !listed;
                        case "Exists" -> !value.isMissingNode();
                        default -> value.isMissingNode();
                    };
                });
    }
}
