package ingot.cluster.kube;

import com.fasterxml.jackson.databind.JsonNode;
import ingot.cluster.ClusterException;
import ingot.cluster.wire.Https.Body;
import ingot.cluster.wire.RequestFault;
import ingot.status.cluster.ClusterChange;
import ingot.status.cluster.NodeContents.Pod;
import java.util.List;
import java.util.Map;

/** Runs one round of a drain. Pods are only ever evicted, never deleted by force. */
record Drainer(KubeApi api) {
    void drain(ClusterChange.Drain drain) {
        if (!KubeNodes.cordon(api, drain.node(), drain.uid())) return;
        String first = null;
        for (Pod pod : drain.pods()) {
            try {
                if (!pod.terminating()) evict(pod);
            } catch (RequestFault e) {
                if (e.code() == 0) throw e;
                // The pod is gone, or another pod of the same name has replaced it.
                boolean gone = e.code() == 404 || e.code() == 409;
                if (!gone && first == null) first = whyNotEvicted(pod, e);
            }
        }
        if (first != null) throw new ClusterException(first);
    }

    private void evict(Pod pod) {
        api.send(
                "POST",
                "/api/v1/namespaces/%s/pods/%s/eviction"
                        .formatted(KubeApi.escape(pod.namespace()), KubeApi.escape(pod.name())),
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

    /**
     * Explains a refused eviction. The API answers 429 both for a PodDisruptionBudget and when it is busy. If two
     * budgets cover the pod, it answers 500 and names neither.
     */
    private String whyNotEvicted(Pod pod, RequestFault refusal) {
        List<String> budgets = refusal.code() == 429 || refusal.code() == 500 ? budgets(pod) : List.of();
        if (budgets.size() > 1)
            return "The %s can't be evicted, since several PodDisruptionBudgets cover it: %s."
                    .formatted(pod.owner(), String.join(", ", budgets));
        if (budgets.size() == 1 && refusal.code() == 429)
            return "The %s is protected by the PodDisruptionBudget %s.".formatted(pod.owner(), budgets.get(0));
        return refusal.sentence("The %s was not evicted: the API".formatted(pod.owner()));
    }

    private List<String> budgets(Pod pod) {
        String namespace = KubeApi.escape(pod.namespace());
        List<JsonNode> same = api.items("/api/v1/namespaces/%s/pods?fieldSelector=%s"
                .formatted(namespace, KubeApi.escape("metadata.name=" + pod.name())));
        return api.items("/apis/policy/v1/namespaces/%s/poddisruptionbudgets".formatted(namespace)).stream()
                .filter(budget -> same.stream()
                        .anyMatch(
                                found -> Selectors.selects(budget.at("/spec/selector"), found.at("/metadata/labels"))))
                .map(budget ->
                        pod.namespace() + "/" + budget.at("/metadata/name").asText())
                .sorted()
                .toList();
    }
}
