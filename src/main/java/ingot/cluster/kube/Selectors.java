package ingot.cluster.kube;

import com.fasterxml.jackson.databind.JsonNode;
import ingot.cluster.wire.Https;

/** Evaluates label selectors and node affinities, for the questions that the Kubernetes API can't be asked. */
final class Selectors {
    private Selectors() {}

    static boolean selects(JsonNode selector, JsonNode labels) {
        return selector.isObject()
                && selector.path("matchLabels")
                        .propertyStream()
                        .allMatch(label -> label.getValue().equals(labels.path(label.getKey())))
                && allMatch(selector.path("matchExpressions"), labels);
    }

    /** Returns whether one term of a node affinity selects the Node. An empty term selects no Node. */
    static boolean selectsNode(JsonNode term, JsonNode node) {
        JsonNode fields = Https.JSON.createObjectNode().set("metadata.name", node.at("/metadata/name"));
        return !term.isEmpty()
                && allMatch(term.path("matchExpressions"), node.at("/metadata/labels"))
                && allMatch(term.path("matchFields"), fields);
    }

    private static boolean allMatch(JsonNode rules, JsonNode labels) {
        return rules.valueStream().allMatch(rule -> {
            JsonNode value = labels.path(rule.path("key").asText());
            boolean listed = rule.path("values").valueStream().anyMatch(value::equals);
            return switch (rule.path("operator").asText()) {
                case "In" -> listed;
                case "NotIn" -> !listed;
                case "Exists" -> !value.isMissingNode();
                case "Gt" ->
                    !value.isMissingNode()
                            && value.asLong() > rule.at("/values/0").asLong();
                case "Lt" ->
                    !value.isMissingNode()
                            && value.asLong() < rule.at("/values/0").asLong();
                default -> value.isMissingNode();
            };
        });
    }
}
