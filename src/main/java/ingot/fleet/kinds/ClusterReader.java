package ingot.fleet.kinds;

import ingot.fleet.Cluster;
import ingot.fleet.ControlPlane;
import ingot.fleet.Problem;
import ingot.fleet.SourceLocation;
import ingot.fleet.kinds.Schema.ClusterSpec;
import ingot.fleet.kubeadm.KubeadmFile;
import ingot.fleet.read.Document;
import ingot.fleet.source.RevisionFiles;
import ingot.fleet.syntax.DocumentProblems;
import ingot.fleet.syntax.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** The Clusters of a revision, valid or not. */
public final class ClusterReader {
    final SortedMap<String, Document> documents = new TreeMap<>();
    public final SortedMap<String, Cluster> valid = new TreeMap<>();
    public final SortedMap<String, Problem> invalid = new TreeMap<>();
    public final List<Problem> componentProblems = new ArrayList<>();

    public ClusterReader(List<Document> all, RevisionFiles sources, FleetSettings settings) {
        UniqueValues names = new UniqueValues();
        UniqueValues endpoints = new UniqueValues();
        for (Document document : all) {
            names.addName(document);
            Values kubeadm = document.specOrNone().section(ClusterSpec.KUBEADM);
            String endpoint = kubeadm.get(ClusterSpec.ENDPOINT);
            if (endpoint == null) continue;
            endpoints.add(
                    endpoint,
                    new UniqueValues.Claim(
                            "the endpoint " + endpoint, kubeadm.placeOf(ClusterSpec.ENDPOINT), document.problems()));
        }
        names.report("rename or remove one");
        endpoints.report("give each cluster its own");
        for (Document document : all) read(document, sources, settings);
    }

    private void read(Document document, RevisionFiles sources, FleetSettings settings) {
        Values spec = document.specOrNone();
        if (document.spec() != null) checkOneWay(spec, document.problems());
        Map<String, String> config = KubeadmFile.read(spec.section(ClusterSpec.KUBEADM), sources, document.problems());
        ComponentReader components = new ComponentReader(document, sources);
        componentProblems.addAll(components.problems.problems());

        String name = document.name();
        if (name == null) return;
        documents.putIfAbsent(name, document);
        Problem cause = document.problems().firstError();
        // Without the Fleet, the recipients of its PKI and its timeouts are unknown.
        if (cause == null) cause = settings.failure();
        if (cause == null) {
            cause = components.problems.firstError();
            List<Cluster.Manifest> manifests = cause == null ? List.copyOf(components.manifests) : List.of();
            valid.put(name, cluster(name, document.place(), spec, config, manifests));
        }
        if (cause != null) invalid.putIfAbsent(name, cause);
    }

    static SourceLocation placeOfEndpoint(Document cluster) {
        return cluster.specOrNone().section(ClusterSpec.KUBEADM).placeOf(ClusterSpec.ENDPOINT);
    }

    private static void checkOneWay(Values spec, DocumentProblems problems) {
        boolean kubeadm = spec.given(ClusterSpec.KUBEADM);
        if (kubeadm != spec.given(ClusterSpec.EXTERNAL)) return;
        problems.error(
                spec.placeOf(ClusterSpec.EXTERNAL),
                kubeadm
                        ? "spec takes only one of kubeadm and external; remove the other"
                        : "spec needs kubeadm or external; add kubeadm with version and endpoint, or external with kubeconfig");
    }

    private static Cluster cluster(
            String name,
            SourceLocation place,
            Values spec,
            Map<String, String> config,
            List<Cluster.Manifest> manifests) {
        Values kubeadm = spec.get(ClusterSpec.KUBEADM);
        Values drain = spec.section(ClusterSpec.DRAIN);
        return new Cluster(
                name,
                place,
                kubeadm == null
                        ? new ControlPlane.External(
                                spec.section(ClusterSpec.EXTERNAL).sure(ClusterSpec.KUBECONFIG))
                        : new ControlPlane.Kubeadm(
                                kubeadm.sure(ClusterSpec.VERSION),
                                kubeadm.sure(ClusterSpec.ENDPOINT),
                                config,
                                kubeadm.get(ClusterSpec.PKI)),
                manifests,
                spec.get(ClusterSpec.READY_WHEN, List.of()).stream()
                        .map(ClusterReader::gate)
                        .toList(),
                spec.get(ClusterSpec.MAX_UNAVAILABLE, 1),
                new Cluster.Drain(
                        drain.get(ClusterSpec.EMPTY_DIR, Cluster.OnData.HOLD),
                        drain.get(ClusterSpec.BARE_PODS, Cluster.OnData.HOLD),
                        drain.get(ClusterSpec.LOCAL_VOLUMES, Cluster.OnData.HOLD)));
    }

    private static Cluster.ReadyWhen gate(Values gate) {
        return new Cluster.ReadyWhen(
                gate.sure(ClusterSpec.GATE_API),
                gate.sure(ClusterSpec.GATE_KIND),
                gate.get(ClusterSpec.NAMESPACE),
                gate.sure(ClusterSpec.NAME),
                gate.sure(ClusterSpec.CONDITION),
                gate.get(ClusterSpec.STATUS, "True"),
                gate.get(ClusterSpec.OPTIONAL, false));
    }
}
