package ingot.fleet.kinds;

import ingot.fleet.Cluster;
import ingot.fleet.ControlPlane;
import ingot.fleet.Problem;
import ingot.fleet.SourceLocation;
import ingot.fleet.kubeadm.KubeadmFile;
import ingot.fleet.read.Document;
import ingot.fleet.source.RevisionFiles;
import ingot.fleet.syntax.DocumentProblems;
import ingot.fleet.syntax.Field;
import ingot.fleet.syntax.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Checks the Clusters of a revision, and sorts them into valid and invalid ones. */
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
            Values kubeadm = document.specOrNone().section(ClusterFields.KUBEADM);
            String endpoint = kubeadm.get(ClusterFields.ENDPOINT);
            if (endpoint == null) continue;
            endpoints.add(
                    endpoint,
                    new UniqueValues.Claim(
                            "the endpoint " + endpoint, kubeadm.placeOf(ClusterFields.ENDPOINT), document.problems()));
        }
        names.report("rename or remove one");
        endpoints.report("give each cluster its own");
        for (Document document : all) read(document, sources, settings);
    }

    private void read(Document document, RevisionFiles sources, FleetSettings settings) {
        Values spec = document.specOrNone();
        if (document.spec() != null) checkOneKind(spec, document.problems());
        checkRequestors(spec.section(ClusterFields.EXTERNAL), document.problems());
        Map<String, String> config =
                KubeadmFile.read(spec.section(ClusterFields.KUBEADM), sources, document.problems());
        ComponentReader components = new ComponentReader(document, sources);
        componentProblems.addAll(components.problems.problems());

        String name = document.name();
        if (name == null) return;
        documents.putIfAbsent(name, document);
        Problem cause = document.problems().firstError();
        // Without a valid Fleet, the cluster's timeouts and the recipients of its PKI are unknown.
        if (cause == null) cause = settings.failure();
        if (cause == null) {
            cause = components.problems.firstError();
            List<Cluster.Manifest> manifests = cause == null ? List.copyOf(components.manifests) : List.of();
            valid.put(name, cluster(name, document.place(), spec, config, manifests));
        }
        if (cause != null) invalid.putIfAbsent(name, cause);
    }

    /** Returns where the Cluster gives that field of {@code kubeadm}. */
    static SourceLocation placeOf(Field<String> field, Document cluster) {
        return cluster.specOrNone().section(ClusterFields.KUBEADM).placeOf(field);
    }

    private static void checkOneKind(Values spec, DocumentProblems problems) {
        boolean kubeadm = spec.given(ClusterFields.KUBEADM);
        if (kubeadm != spec.given(ClusterFields.EXTERNAL)) return;
        problems.error(
                spec.placeOf(ClusterFields.EXTERNAL),
                kubeadm
                        ? "spec takes only one of kubeadm and external; remove the other"
                        : "spec needs kubeadm or external; add kubeadm with version and endpoint, or external with kubeconfig");
    }

    private static void checkRequestors(Values external, DocumentProblems problems) {
        SourceLocation place = external.placeOf(ClusterFields.REQUESTORS);
        List<String> requestors = external.get(ClusterFields.REQUESTORS, List.of());
        boolean self = external.get(ClusterFields.JOIN) == ControlPlane.Join.SELF;
        if (!requestors.isEmpty() && !self && !external.bad(ClusterFields.JOIN))
            problems.error(place, "spec.external.requestors is only for hosts that join by themselves; add join: self");
        if (requestors.stream().anyMatch(user -> user.equals("system:anonymous") || user.contains("*")))
            problems.error(
                    place,
                    "spec.external.requestors takes whole names of users that log in; write one like system:serviceaccount:NAMESPACE:NAME");
    }

    private static Cluster cluster(
            String name,
            SourceLocation place,
            Values spec,
            Map<String, String> config,
            List<Cluster.Manifest> manifests) {
        Values kubeadm = spec.get(ClusterFields.KUBEADM);
        Values external = spec.section(ClusterFields.EXTERNAL);
        Values drain = spec.section(ClusterFields.DRAIN);
        return new Cluster(
                name,
                place,
                kubeadm == null
                        ? new ControlPlane.External(
                                external.require(ClusterFields.KUBECONFIG),
                                external.get(ClusterFields.JOIN, ControlPlane.Join.KUBEADM),
                                external.get(ClusterFields.REQUESTORS, List.of()))
                        : new ControlPlane.Kubeadm(
                                kubeadm.require(ClusterFields.VERSION),
                                kubeadm.require(ClusterFields.ENDPOINT),
                                config,
                                kubeadm.get(ClusterFields.PKI)),
                manifests,
                spec.get(ClusterFields.READY_WHEN, List.of()).stream()
                        .map(ClusterReader::gate)
                        .toList(),
                spec.get(ClusterFields.MAX_UNAVAILABLE, 1),
                new Cluster.Drain(
                        drain.get(ClusterFields.EMPTY_DIR, Cluster.OnData.HOLD),
                        drain.get(ClusterFields.BARE_PODS, Cluster.OnData.HOLD),
                        drain.get(ClusterFields.LOCAL_VOLUMES, Cluster.OnData.HOLD)));
    }

    private static Cluster.ReadyWhen gate(Values gate) {
        return new Cluster.ReadyWhen(
                gate.require(ClusterFields.GATE_API),
                gate.require(ClusterFields.GATE_KIND),
                gate.get(ClusterFields.NAMESPACE),
                gate.require(ClusterFields.NAME),
                gate.require(ClusterFields.CONDITION),
                gate.get(ClusterFields.STATUS, "True"),
                gate.get(ClusterFields.OPTIONAL, false));
    }
}
