package ingot.decide.cluster.kubeadm;

import static java.util.Objects.requireNonNull;

import ingot.decide.cluster.ClusterContext;
import ingot.decide.cluster.ClusterHost;
import ingot.decide.cluster.VersionSkew;
import ingot.decide.disruption.EtcdQuorum;
import ingot.status.Finding;
import ingot.status.Reason;
import ingot.status.cluster.ClusterChange;
import ingot.status.cluster.ClusterView;
import ingot.status.host.HostRecord;
import ingot.status.host.Membership.Step;
import ingot.status.host.Target;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Lets hosts into a cluster. Each host has a bootstrap token while it joins, and control-plane hosts join one at a
 * time.
 */
final class JoinAdmission {
    private static final Duration TOKEN_LIFE = Duration.ofMinutes(30);
    private static final Duration EXTENDED_BELOW = Duration.ofMinutes(20);

    private JoinAdmission() {}

    static void tokens(ClusterContext context) {
        Set<String> unused = new TreeSet<>(context.view.tokens().keySet());
        for (ClusterHost clusterHost : context.hosts) {
            String id = clusterHost.tokenId();
            if (id == null) continue;
            unused.remove(id);
            Instant expires = context.view.tokens().get(id);
            if (expires != null && expires.isAfter(context.situation.wallClock().plus(EXTENDED_BELOW))) continue;
            String secret = context.situation
                    .tokenSecret()
                    .apply(requireNonNull(
                            requireNonNull(clusterHost.membership()).run()));
            Instant until = context.situation.wallClock().plus(TOKEN_LIFE).truncatedTo(ChronoUnit.SECONDS);
            String refusal =
                    context.request("token " + id, new ClusterChange.PutToken(id, secret, clusterHost.node(), until));
            if (refusal != null)
                context.obstacles.put(
                        clusterHost.name(),
                        new Finding(Reason.CLUSTER_REFUSED, "The host has no bootstrap token. " + refusal));
        }
        unused.forEach(id -> context.request("drop token " + id, new ClusterChange.DeleteToken(id)));
    }

    /**
     * Chooses the control-plane host that may join next. kubeadm adds a member only while all members of etcd are
     * healthy.
     */
    static void nextControlPlane(ClusterContext context) {
        ClusterView.Etcd etcd = context.view.etcd();
        List<ClusterHost> controlPlane =
                context.hosts.stream().filter(ClusterHost::controlPlane).toList();
        if (etcd == null || etcd.trouble() != null || !etcd.members().stream().allMatch(EtcdQuorum::healthyVoter))
            return;
        // A host that was paused in the middle of its join may still be joining.
        if (controlPlane.stream()
                .anyMatch(clusterHost ->
                        clusterHost.at(Step.JOINING) && clusterHost.host() != null && !clusterHost.excluded())) return;
        ClusterHost next = controlPlane.stream()
                .filter(clusterHost ->
                        clusterHost.trying() && clusterHost.at(Step.FIT) && context.clean.contains(clusterHost.name()))
                .findFirst()
                .orElse(null);
        String version = context.cluster.controlPlane().version();
        if (next == null || version == null || VersionSkew.refusal(context.cluster, context.hosts) != null) return;
        List<ClusterHost> busy = controlPlane.stream()
                .filter(clusterHost -> clusterHost.record().has(HostRecord.Mark.JOIN_MAY_RUN)
                        && !clusterHost.name().equals(next.name()))
                .toList();
        List<Target> unwatched = busy.stream()
                .map(clusterHost -> KubeadmRuns.target(
                        clusterHost.name(), clusterHost.record().installId()))
                .toList();
        if (busy.stream()
                        .anyMatch(clusterHost ->
                                clusterHost.managed() && clusterHost.record().bmcAnswers())
                || !context.confirmedFor(next, unwatched)) return;
        // The cluster's version is set only after a host has shown that it has this version, so that a wrong image
        // changes nothing in the cluster.
        String key = "version " + version + " for " + next.name();
        String refusal = context.request(key, new ClusterChange.SetVersion(version));
        if (refusal != null) context.obstacles.put(next.name(), new Finding(Reason.CLUSTER_REFUSED, refusal));
        if (context.situation.done().contains(key)) context.nextToJoin = next.name();
    }
}
