package ingot.cluster.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import ingot.cluster.wire.Https;
import ingot.cluster.wire.Https.Body;
import ingot.cluster.wire.RequestFault;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sends single requests to an API server. The methods block, and throw a {@link RequestFault} on failure. They bypass
 * fabric8's models, which would rewrite a manifest on its way and have no place for a delete's preconditions.
 */
public record KubeApi(Https https, String endpoint) {
    /** This limit is longer than the 30 s that an admission webhook may take. */
    private static final Duration LIMIT = Duration.ofSeconds(35);

    private static final Duration BRIEF = Duration.ofSeconds(8);
    private static final int CONFLICT_TRIES = 8;

    /** A kind of object, with what is needed to build the API paths of its objects. */
    public record Kind(String apiVersion, String kind, String plural, boolean namespaced) {
        public String path(@Nullable String namespace, String name) {
            String scope = namespaced ? "/namespaces/" + escape(orDefault(namespace)) : "";
            return root(apiVersion) + scope + "/" + escape(plural) + "/" + escape(name);
        }

        ResourceDefinitionContext context() {
            int slash = apiVersion.indexOf('/');
            return new ResourceDefinitionContext.Builder()
                    .withGroup(slash < 0 ? "" : apiVersion.substring(0, slash))
                    .withVersion(apiVersion.substring(slash + 1))
                    .withKind(kind)
                    .withPlural(plural)
                    .withNamespaced(namespaced)
                    .build();
        }
    }

    static String orDefault(@Nullable String namespace) {
        return namespace == null ? "default" : namespace;
    }

    public static String escape(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    private static String root(String apiVersion) {
        return Stream.of(apiVersion.split("/", -1))
                .map(KubeApi::escape)
                .collect(joining("/", apiVersion.contains("/") ? "/apis/" : "/api/", ""));
    }

    /** Returns the kinds that the cluster serves in this group and version, by name. */
    Map<String, Kind> discover(String apiVersion) {
        Map<String, Kind> kinds = new HashMap<>();
        JsonNode served = find(root(apiVersion));
        if (served == null) return kinds;
        for (JsonNode resource : served.path("resources")) {
            String plural = resource.path("name").asText();
            String kind = resource.path("kind").asText();
            if (!plural.contains("/"))
                kinds.put(
                        kind,
                        new Kind(
                                apiVersion,
                                kind,
                                plural,
                                resource.path("namespaced").asBoolean()));
        }
        return kinds;
    }

    JsonNode get(String path) {
        return Https.await(https.send("GET", url(path), null, BRIEF));
    }

    /**
     * Returns all objects of a list. They are fetched in pages, so that no single answer from a large cluster takes too
     * long.
     */
    List<JsonNode> items(String path) {
        List<JsonNode> items = new ArrayList<>();
        String next = "";
        do {
            JsonNode page = get(path + (path.contains("?") ? "&" : "?") + "limit=250&continue=" + escape(next));
            page.path("items").forEach(items::add);
            next = page.at("/metadata/continue").asText();
        } while (!next.isEmpty());
        return items;
    }

    public @Nullable JsonNode find(String path) {
        try {
            return get(path);
        } catch (RequestFault e) {
            if (e.code() == 404) return null;
            throw e;
        }
    }

    public JsonNode send(String method, String path, Body body) {
        return Https.await(https.send(method, url(path), body, LIMIT));
    }

    /** Applies the object on the server's side, taking over any field that another manager owns. */
    public JsonNode apply(String path, String json) {
        return send("PATCH", path + "?fieldManager=ingot&force=true", new Body("application/apply-patch+yaml", json));
    }

    /** Deletes the object if it exists. If a UID is given, another object of the same name is left alone. */
    public void delete(String path, @Nullable String uid) {
        try {
            send("DELETE", path, Body.json(uid == null ? Map.of() : Map.of("preconditions", Map.of("uid", uid))));
        } catch (RequestFault e) {
            if (e.code() != 404 && (uid == null || e.code() != 409)) throw e;
        }
    }

    /**
     * Reads the object with this UID and passes it to {@code change}, which sends the edit. Both steps are repeated if
     * someone else changed the object in between.
     *
     * @return false if the object is gone
     */
    public boolean edit(String path, String uid, Consumer<JsonNode> change) {
        for (int tries = 1; ; tries++) {
            JsonNode object = find(path);
            if (object == null || !object.at("/metadata/uid").asText().equals(uid)) return false;
            try {
                change.accept(object);
                return true;
            } catch (RequestFault e) {
                if (e.code() == 404) return false;
                if (e.code() != 409 || tries == CONFLICT_TRIES) throw e;
            }
        }
    }

    private String url(String path) {
        return "https://" + endpoint + path;
    }
}
