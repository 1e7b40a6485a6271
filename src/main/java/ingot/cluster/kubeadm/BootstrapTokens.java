package ingot.cluster.kubeadm;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import ingot.cluster.ClusterException;
import ingot.cluster.kube.ComponentApplier;
import ingot.cluster.kube.KubeApi;
import ingot.cluster.wire.Https;
import ingot.cluster.wire.Https.Body;
import ingot.cluster.wire.RequestFault;
import ingot.status.cluster.ClusterChange;
import io.fabric8.kubernetes.api.model.Secret;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads, creates and deletes ingot's bootstrap tokens, and grants their group the rights that a join needs. */
public final class BootstrapTokens {
    public static final Map<String, String> LABELS = Map.of("app.kubernetes.io/managed-by", "ingot");
    public static final String TYPE = "bootstrap.kubernetes.io/token";
    private static final String PREFIX = "bootstrap-token-";
    private static final String RBAC = "rbac.authorization.k8s.io";
    private static final String JOIN = "ingot:join";

    private BootstrapTokens() {}

    public static Map<String, Instant> read(List<Secret> secrets) {
        Map<String, Instant> tokens = new HashMap<>();
        for (Secret secret : secrets) {
            String name = secret.getMetadata().getName();
            if (name.startsWith(PREFIX)) tokens.put(name.substring(PREFIX.length()), expiry(secret));
        }
        return Map.copyOf(tokens);
    }

    /**
     * Returns when the token expires. A token with a malformed expiry counts as expired, so it is written again or
     * deleted.
     */
    private static Instant expiry(Secret secret) {
        try {
            String encoded = secret.getData().getOrDefault("expiration", "");
            return Instant.parse(new String(Base64.getDecoder().decode(encoded), UTF_8));
        } catch (DateTimeParseException e) {
            return Instant.EPOCH;
        }
    }

    public static void put(KubeApi api, ClusterChange.PutToken token) {
        if (wouldAutoApprove(api, token.id())) {
            delete(api, token.id());
            throw new ClusterException("The cluster would approve a token's requests by itself, under any node's name:"
                    + " a binding lets system:bootstrappers, or another group of ingot's tokens, create"
                    + " certificatesigningrequests/nodeclient.");
        }
        allowJoins(api);
        ObjectNode secret = object("v1", "Secret", PREFIX + token.id()).put("type", TYPE);
        ObjectNode data = secret.putObject("data");
        Map.of(
                        "token-id",
                        token.id(),
                        "token-secret",
                        token.secret(),
                        "description",
                        "Made by ingot for " + token.node(),
                        "expiration",
                        token.expires().truncatedTo(ChronoUnit.SECONDS).toString(),
                        "auth-extra-groups",
                        ClusterChange.TOKEN_GROUP,
                        "usage-bootstrap-authentication",
                        "true",
                        "usage-bootstrap-signing",
                        "true")
                .forEach((name, value) -> data.put(name, value.getBytes(UTF_8)));
        try {
            api.apply(path(token.id()), secret.toString());
        } catch (RequestFault e) {
            throw ComponentApplier.withoutValues(e);
        }
    }

    public static void delete(KubeApi api, String id) {
        api.delete(path(id), null);
    }

    private static String path(String id) {
        return "/api/v1/namespaces/kube-system/secrets/" + KubeApi.escape(PREFIX + id);
    }

    /**
     * Returns whether the cluster would approve this token's certificate requests by itself. The controller manager's
     * approver asks the API the same question.
     */
    private static boolean wouldAutoApprove(KubeApi api, String id) {
        Map<String, Object> spec = Map.of(
                "user", "system:bootstrap:" + id,
                "groups", List.of("system:bootstrappers", ClusterChange.TOKEN_GROUP, "system:authenticated"),
                "resourceAttributes",
                        Map.of(
                                "verb", "create",
                                "group", "certificates.k8s.io",
                                "resource", "certificatesigningrequests",
                                "subresource", "nodeclient"));
        return api.send("POST", "/apis/authorization.k8s.io/v1/subjectaccessreviews", Body.json(Map.of("spec", spec)))
                .at("/status/allowed")
                .asBoolean(true);
    }

    /**
     * Grants ingot's tokens the rights that kubeadm grants its own, except the automatic approval of their requests.
     */
    private static void allowJoins(KubeApi api) {
        bind(api, null, "ingot:kubelet-bootstrap", "system:node-bootstrapper");
        grant(api, null, Map.of("apiGroups", List.of(""), "verbs", List.of("get"), "resources", List.of("nodes")));
        grant(
                api,
                "kube-system",
                Map.of(
                        "apiGroups", List.of(""),
                        "verbs", List.of("get"),
                        "resources", List.of("configmaps"),
                        "resourceNames", List.of("kubeadm-config", "kubelet-config", "kube-proxy")));
    }

    private static void grant(KubeApi api, @Nullable String namespace, Map<String, List<String>> rule) {
        String kind = roleKind(namespace);
        ObjectNode role = object(RBAC + "/v1", kind, JOIN);
        role.putArray("rules").addPOJO(rule);
        apply(api, namespace, kind, JOIN, role);
        bind(api, namespace, JOIN, JOIN);
    }

    private static void bind(KubeApi api, @Nullable String namespace, String name, String role) {
        String kind = roleKind(namespace) + "Binding";
        ObjectNode binding = object(RBAC + "/v1", kind, name);
        binding.putPOJO("roleRef", Map.of("apiGroup", RBAC, "kind", roleKind(namespace), "name", role));
        binding.putArray("subjects")
                .addPOJO(Map.of("apiGroup", RBAC, "kind", "Group", "name", ClusterChange.TOKEN_GROUP));
        apply(api, namespace, kind, name, binding);
    }

    private static String roleKind(@Nullable String namespace) {
        return namespace == null ? "ClusterRole" : "Role";
    }

    private static void apply(KubeApi api, @Nullable String namespace, String kind, String name, ObjectNode object) {
        var where = new KubeApi.Kind(RBAC + "/v1", kind, kind.toLowerCase(Locale.ROOT) + "s", namespace != null);
        api.apply(where.path(namespace, name), object.toString());
    }

    private static ObjectNode object(String apiVersion, String kind, String name) {
        ObjectNode object =
                Https.JSON.createObjectNode().put("apiVersion", apiVersion).put("kind", kind);
        object.putObject("metadata").put("name", name).putPOJO("labels", LABELS);
        return object;
    }
}
