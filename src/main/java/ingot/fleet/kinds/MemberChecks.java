package ingot.fleet.kinds;

import static java.util.Objects.requireNonNull;

import ingot.fleet.Cluster;
import ingot.fleet.ControlPlane;
import ingot.fleet.Host;
import ingot.fleet.Ipv4;
import ingot.fleet.Member;
import ingot.fleet.Network;
import ingot.fleet.Problem;
import ingot.fleet.SourceLocation;
import ingot.fleet.read.Document;
import ingot.fleet.read.Kind;
import ingot.fleet.syntax.DocumentProblems;
import ingot.fleet.syntax.Field;
import ingot.fleet.syntax.KubeFormats;
import ingot.fleet.syntax.Spelling;
import ingot.fleet.syntax.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks the cluster fields of Hosts: first each host by itself, and then the members of each cluster together. */
public final class MemberChecks {
    private static final List<Member.Taint> CONTROL_PLANE_TAINTS =
            List.of(new Member.Taint("node-role.kubernetes.io/control-plane", "", "NoSchedule"));

    /**
     * A member that is not retired. Frozen hosts count too, so that one mistake causes no warnings about the layout.
     */
    private record Declared(
            String name,
            boolean controlPlane,
            @Nullable String address,
            @Nullable String domain) {}

    private final ClusterReader clusters;
    private final Map<String, List<Declared>> byCluster = new HashMap<>();

    public MemberChecks(ClusterReader clusters) {
        this.clusters = clusters;
    }

    /** Checks one host, whose {@code spec} must have the defaults filled in. */
    void check(Document host, Values spec, @Nullable Network network) {
        DocumentProblems problems = host.problems();
        if (!spec.given(HostFields.CLUSTER)) {
            for (Field<?> field : List.of(HostFields.ROLE, HostFields.TAINTS)) {
                if (host.specOrNone().get(field) == null) continue;
                problems.error(
                        spec.placeOf(field),
                        "spec." + field.name() + " needs a cluster; add spec.cluster, or remove it");
            }
        }
        String cluster = spec.get(HostFields.CLUSTER);
        if (cluster == null) return;
        checkDeclared(cluster, spec.placeOf(HostFields.CLUSTER), problems);
        checkTaints(spec, problems);
        Host.State state = spec.get(HostFields.STATE);
        if (!spec.given(HostFields.PROFILE) && state != Host.State.ADOPTED && !spec.bad(HostFields.STATE)) {
            problems.error(
                    spec.place(),
                    "a member of a cluster joins when it is installed; give it a profile,"
                            + " or 'state: adopted' if it is a node already, or 'cluster: null'");
        }
        checkRole(cluster, spec, problems);
        String name = host.name();
        if (name == null) return;
        if (name.length() > KubeFormats.MAX_LABEL) {
            problems.error(
                    host.namePlace(),
                    "this name can't be a node's, which is also the value of a label; shorten it to "
                            + KubeFormats.MAX_LABEL + " characters");
        }
        if (state == Host.State.RETIRED) return;
        String domain = name.contains(".") ? domainOf(name) : network == null ? null : network.domain();
        byCluster
                .computeIfAbsent(cluster, unused -> new ArrayList<>())
                .add(new Declared(name, controlPlane(spec), spec.get(HostFields.ADDRESS), domain));
    }

    private void checkDeclared(String name, SourceLocation place, DocumentProblems problems) {
        if (clusters.documents.containsKey(name)) return;
        problems.error(place, Spelling.undeclared(Kind.CLUSTER.word, name, clusters.documents.keySet()));
    }

    private static void checkTaints(Values spec, DocumentProblems problems) {
        Set<String> seen = new HashSet<>();
        for (Member.Taint taint : spec.get(HostFields.TAINTS, List.of())) {
            String identity = taint.key() + ":" + taint.effect();
            if (!seen.add(identity))
                problems.error(spec.placeOf(HostFields.TAINTS), "the taint " + identity + " is listed twice; keep one");
        }
    }

    private void checkRole(String name, Values spec, DocumentProblems problems) {
        Cluster cluster = clusters.valid.get(name);
        if (cluster == null) return;
        if (controlPlane(spec) && !cluster.controlPlane().onHosts()) {
            problems.error(
                    spec.placeOf(HostFields.ROLE),
                    "the cluster '" + name + "' is external, so it takes workers only; write 'role: worker'");
        } else if (controlPlane(spec) && !spec.given(HostFields.ADDRESS)) {
            problems.error(
                    spec.place(),
                    "spec.address is missing, and etcd on a control-plane host needs a fixed one; add it");
        } else if (!spec.given(HostFields.ADDRESS) && spec.get(HostFields.STATE) != Host.State.RETIRED) {
            problems.warn(
                    spec.place(),
                    "without spec.address the kubelet's serving certificate can't be checked, so its request stays pending; add the address");
        }
    }

    /** Returns the error that freezes the host's cluster, and so the host, or null if there is none. */
    @Nullable
    Problem failure(Values spec) {
        String name = spec.get(HostFields.CLUSTER);
        return name == null || clusters.valid.containsKey(name) ? null : clusters.invalid.get(name);
    }

    /** Returns a valid host's place in its cluster, or null if it is in no cluster. */
    @Nullable
    Member of(Values spec) {
        String name = spec.get(HostFields.CLUSTER);
        if (name == null) return null;
        ControlPlane declared = requireNonNull(clusters.valid.get(name)).controlPlane();
        return new Member(
                name,
                spec.get(HostFields.ROLE, Member.Role.WORKER),
                Collections.unmodifiableSortedMap(
                        spec.section(HostFields.LABELS).all(String.class)),
                spec.get(HostFields.TAINTS, controlPlane(spec) ? CONTROL_PLANE_TAINTS : List.of()),
                declared.version(),
                declared.endpoint(),
                declared.join());
    }

    /** Warns of clusters that are badly laid out. Call this after every host has been checked. */
    void warn() {
        clusters.valid.forEach((name, cluster) -> {
            String endpoint = cluster.controlPlane().endpoint();
            if (endpoint == null) return;
            Document document = requireNonNull(clusters.documents.get(name));
            List<Declared> members = byCluster.getOrDefault(name, List.of());
            List<Declared> controlPlane =
                    members.stream().filter(Declared::controlPlane).toList();
            warnOfSize(controlPlane.size(), document);
            warnOfVersion(requireNonNull(cluster.controlPlane().version()), document);
            SourceLocation place = ClusterReader.placeOf(ClusterFields.ENDPOINT, document);
            String host = endpoint.substring(0, endpoint.indexOf(':'));
            if (controlPlane.size() > 1) warnOfOneAddress(controlPlane, host, place, document.problems());
            if (host.contains(".") && !Ipv4.isAddress(host)) warnOfDomains(members, host, place, document.problems());
        });
    }

    private static void warnOfVersion(String version, Document cluster) {
        if (KubeFormats.isNewerThanKnown(version))
            cluster.problems()
                    .warn(
                            ClusterReader.placeOf(ClusterFields.VERSION, cluster),
                            "ingot knows what kubeadm needs for a join or an upgrade only up to 1.%d; look for a newer ingot, or try this version on a test cluster first"
                                    .formatted(KubeFormats.NEWEST_MINOR));
    }

    private static void warnOfSize(int size, Document cluster) {
        if (size == 0) {
            cluster.problems()
                    .warn(
                            cluster.place(),
                            "the cluster has no control-plane host; give one or three Hosts 'role: control-plane'");
        } else if (size % 2 == 0) {
            cluster.problems()
                    .warn(
                            cluster.place(),
                            "the cluster has %d control-plane hosts, and etcd survives no more failures with %d than with %d; add or remove one"
                                    .formatted(size, size, size - 1));
        }
    }

    private static void warnOfOneAddress(
            List<Declared> controlPlane, String host, SourceLocation place, DocumentProblems problems) {
        for (Declared member : controlPlane) {
            if (host.equals(member.address())
                    || host.equals(member.name())
                    || (member.domain() != null && host.equals(member.name() + "." + member.domain()))) {
                problems.warn(
                        place,
                        "the endpoint is the host '" + member.name()
                                + "' itself, so the API is down whenever that host is; use a virtual address or a load balancer");
            }
        }
    }

    private static void warnOfDomains(
            List<Declared> members, String host, SourceLocation place, DocumentProblems problems) {
        Set<String> warnedOf = new HashSet<>();
        for (Declared member : members) {
            String domain = member.domain();
            if (domain == null || within(host, domain) || within(domain, domainOf(host)) || !warnedOf.add(domain))
                continue;
            problems.warn(
                    place,
                    "the endpoint is in %s, but hosts such as '%s' are in %s; check that their DNS resolves %s"
                            .formatted(domainOf(host), member.name(), domain, host));
        }
    }

    private static boolean within(String name, String domain) {
        return ("." + name).endsWith("." + domain);
    }

    private static String domainOf(String name) {
        return name.substring(name.indexOf('.') + 1);
    }

    private static boolean controlPlane(Values spec) {
        return spec.get(HostFields.ROLE) == Member.Role.CONTROL_PLANE;
    }
}
