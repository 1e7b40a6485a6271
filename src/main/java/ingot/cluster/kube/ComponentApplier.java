package ingot.cluster.kube;

import com.fasterxml.jackson.databind.JsonNode;
import ingot.cluster.ClusterException;
import ingot.cluster.wire.RequestFault;
import ingot.fleet.Cluster.Manifest;
import ingot.status.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Applies the objects of a cluster's components. An instance serves one pass, since it caches the API's discovery. */
public final class ComponentApplier {
    private static final Duration ESTABLISHING = Duration.ofSeconds(30);

    private final KubeApi api;
    private final Map<String, Map<String, KubeApi.Kind>> discovered = new HashMap<>();

    ComponentApplier(KubeApi api) {
        this.api = api;
    }

    void apply(List<Manifest> objects) {
        each(objects, this::apply);
    }

    /**
     * Applies the objects that are missing from the cluster. Jobs are skipped, because a finished Job may be deleted
     * and must not then run again.
     */
    void restore(List<Manifest> objects) {
        each(objects, object -> {
            if (!isJob(object) && api.find(path(object)) == null) apply(object);
        });
    }

    /**
     * Runs the step for each object, and reports failures at the end. A failure doesn't stop the pass, since a later
     * object may be the operator that defines an earlier object's kind.
     */
    private void each(List<Manifest> objects, Consumer<Manifest> step) {
        List<ClusterException> failures = new ArrayList<>();
        for (Manifest object : objects.stream()
                .sorted(Comparator.comparing(ComponentApplier::rank))
                .toList()) {
            try {
                step.accept(object);
            } catch (ClusterException e) {
                failures.add(e);
            } catch (RequestFault e) {
                failures.add(failure(object, refusal(object, e)));
                // The API does not answer, and each further object would wait for it in vain.
                if (e.code() == 0) break;
            }
        }
        if (failures.isEmpty()) return;
        int more = failures.size() - 1;
        throw new ClusterException(failures.get(0).getMessage()
                + (more == 0 ? "" : " " + Text.count(more, "more object") + " failed too."));
    }

    private static String refusal(Manifest object, RequestFault fault) {
        if (isJob(object)
                && fault.code() == 422
                && String.valueOf(fault.getMessage()).contains("spec.template"))
            return "a Job's pods can't be changed, so delete it or give it a new name";
        return "the API " + (object.kind().equals("Secret") ? withoutValues(fault) : fault).getMessage();
    }

    private static boolean isJob(Manifest object) {
        return object.apiVersion().startsWith("batch/") && object.kind().equals("Job");
    }

    /**
     * Returns the fault without the server's message, which may quote a Secret's values. A message about rights or a
     * missing namespace quotes none, and is kept.
     */
    public static RequestFault withoutValues(RequestFault fault) {
        return List.of(0, 401, 403, 404).contains(fault.code()) ? fault : RequestFault.answer(fault.code(), null);
    }

    private static int rank(Manifest object) {
        return object.apiVersion().equals("v1") && object.kind().equals("Namespace") ? 0 : isCrd(object) ? 1 : 2;
    }

    private static boolean isCrd(Manifest object) {
        return object.apiVersion().startsWith("apiextensions.k8s.io/")
                && object.kind().equals("CustomResourceDefinition");
    }

    private String path(Manifest object) {
        KubeApi.Kind kind =
                discovered.computeIfAbsent(object.apiVersion(), api::discover).get(object.kind());
        if (kind == null)
            throw failure(object, "the cluster has no kind %s in %s".formatted(object.kind(), object.apiVersion()));
        return kind.path(object.namespace(), object.name());
    }

    private void apply(Manifest object) {
        String path = path(object);
        JsonNode applied = api.apply(path, object.json());
        if (!isCrd(object)) return;
        if (!established(object, applied) && !becomesTrue(() -> established(object, api.get(path))))
            throw failure(object, "it did not become Established");
        // The new kind appears in discovery a moment later, and objects of that kind are looked up there.
        String defined = applied.at("/spec/names/kind").asText();
        for (JsonNode version : applied.at("/spec/versions")) {
            String apiVersion = applied.at("/spec/group").asText() + "/"
                    + version.path("name").asText();
            if (version.path("served").asBoolean()
                    && !becomesTrue(() -> api.discover(apiVersion).containsKey(defined)))
                throw failure(object, "the API does not serve " + apiVersion);
        }
    }

    private static boolean established(Manifest object, JsonNode crd) {
        boolean established = false;
        for (JsonNode condition : crd.at("/status/conditions")) {
            String state = condition.path("type").asText() + "="
                    + condition.path("status").asText();
            if (state.equals("NamesAccepted=False"))
                throw failure(object, "another CustomResourceDefinition has one of its names");
            established |= state.equals("Established=True");
        }
        return established;
    }

    private static boolean becomesTrue(BooleanSupplier condition) {
        long start = System.nanoTime();
        for (long pause = 20; !condition.getAsBoolean(); pause = Math.min(2 * pause, 1000)) {
            if (System.nanoTime() - start > ESTABLISHING.toNanos()) return false;
            try {
                Thread.sleep(pause);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                return false;
            }
        }
        return true;
    }

    private static ClusterException failure(Manifest object, String why) {
        return new ClusterException("%s (%s) was not applied: %s.".formatted(object, object.place(), why));
    }
}
