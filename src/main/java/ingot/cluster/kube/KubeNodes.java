package ingot.cluster.kube;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import ingot.cluster.wire.Https;
import ingot.cluster.wire.Https.Body;
import ingot.fleet.Member;
import ingot.status.cluster.ClusterChange;
import ingot.status.cluster.ClusterView;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeAddress;
import io.fabric8.kubernetes.api.model.NodeCondition;
import io.fabric8.kubernetes.api.model.NodeStatus;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads and changes Nodes. Two annotations record which labels, taints and cordons are ingot's, so that ingot never
 * undoes someone else's.
 */
final class KubeNodes {
    private static final String MARKS = "ingot/marks";
    private static final String CORDONED = "ingot/cordoned";

    /**
     * Matches an age in a message such as "pleg was last seen active 3m5.2s ago". Left in the status, the age would
     * cause a commit every few seconds.
     */
    private static final Pattern AGE = Pattern.compile("\\b\\d[\\d.hm]{0,40}s ago");

    private KubeNodes() {}

    static Map<String, ClusterView.Node> read(List<Node> all) {
        Map<String, ClusterView.Node> nodes = new HashMap<>();
        for (Node node : all) nodes.put(node.getMetadata().getName(), read(node));
        return Map.copyOf(nodes);
    }

    private static ClusterView.Node read(Node node) {
        NodeStatus status = node.getStatus() == null ? new NodeStatus() : node.getStatus();
        NodeCondition condition = status.getConditions().stream()
                .filter(each -> "Ready".equals(each.getType()))
                .findFirst()
                .orElse(null);
        boolean ready = condition != null && "True".equals(condition.getStatus());
        String message = condition == null ? "The kubelet has not reported yet." : condition.getMessage();
        String version =
                status.getNodeInfo() == null ? null : status.getNodeInfo().getKubeletVersion();
        Map<String, String> notes = node.getMetadata().getAnnotations();
        return new ClusterView.Node(
                node.getMetadata().getUid(),
                ready,
                ready ? "" : AGE.matcher(requireNonNullElse(message, "")).replaceAll("a while ago"),
                requireNonNullElse(version, "").replaceFirst("^v", ""),
                notes.get(MARKS),
                notes.containsKey(CORDONED),
                node.getSpec() == null || !Boolean.TRUE.equals(node.getSpec().getUnschedulable()),
                status.getAddresses().stream()
                        .filter(address -> "InternalIP".equals(address.getType()))
                        .map(NodeAddress::getAddress)
                        .toList());
    }

    static void mark(KubeApi api, ClusterChange.MarkNode change) {
        Member member = change.member();
        patch(api, change.node(), change.uid(), (node, patch) -> {
            String[] before = (node.at("/metadata/annotations").path(MARKS).asText() + ";").split(";", -1);
            ObjectNode labels = patch.withObject("/metadata/labels");
            items(before[0]).forEach(label -> labels.putNull(label.replaceFirst("=.*", "")));
            member.labels().forEach(labels::put);

            // A taint is identified by its key and its effect.
            Set<String> dropped = new HashSet<>();
            items(before[1]).forEach(taint -> dropped.add(taint.replaceFirst("=[^:]*", "")));
            Map<String, Member.Taint> missing = new LinkedHashMap<>();
            member.taints().forEach(taint -> missing.put(taint.key() + ":" + taint.effect(), taint));
            ArrayNode taints = patch.withArray("/spec/taints");
            for (JsonNode taint : node.at("/spec/taints")) {
                String id =
                        taint.path("key").asText() + ":" + taint.path("effect").asText();
                Member.Taint wanted = missing.remove(id);
                if (wanted != null) taints.add(((ObjectNode) taint).put("value", wanted.value()));
                else if (!dropped.contains(id)) taints.add(taint);
            }
            missing.values().forEach(taints::addPOJO);
            patch.withObject("/metadata/annotations").put(MARKS, member.marks());
        });
    }

    private static Stream<String> items(String list) {
        return Stream.of(list.split(",", -1)).filter(item -> !item.isEmpty());
    }

    /**
     * Cordons the Node, and returns false if it is gone. A cordon that someone else has set is not marked as ingot's.
     */
    static boolean cordon(KubeApi api, String name, String uid) {
        return patch(api, name, uid, (node, patch) -> {
            if (node.at("/spec/unschedulable").asBoolean()) return;
            patch.withObject("/spec").put("unschedulable", true);
            patch.withObject("/metadata/annotations").put(CORDONED, "true");
        });
    }

    static void uncordon(KubeApi api, String name, String uid) {
        patch(api, name, uid, (node, patch) -> {
            if (!node.at("/metadata/annotations").has(CORDONED)) return;
            patch.withObject("/spec").putNull("unschedulable");
            patch.withObject("/metadata/annotations").putNull(CORDONED);
        });
    }

    static void delete(KubeApi api, String name, String uid) {
        api.delete(path(name), uid);
    }

    /**
     * Patches the Node, and returns false if it is gone. {@code fill} is given the Node and an empty merge patch to
     * fill in.
     */
    private static boolean patch(KubeApi api, String name, String uid, BiConsumer<JsonNode, ObjectNode> fill) {
        return api.edit(path(name), uid, node -> {
            ObjectNode patch = Https.JSON.createObjectNode();
            fill.accept(node, patch);
            if (patch.isEmpty()) return;
            patch.withObject("/metadata").set("resourceVersion", node.at("/metadata/resourceVersion"));
            api.send("PATCH", path(name), Body.of("application/merge-patch+json", patch));
        });
    }

    static String path(String name) {
        return "/api/v1/nodes/" + KubeApi.escape(name);
    }
}
