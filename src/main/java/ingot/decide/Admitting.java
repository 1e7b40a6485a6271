package ingot.decide;

import static java.util.Objects.requireNonNull;

import ingot.fleet.Cluster;
import ingot.status.ClusterChange;
import ingot.status.ClusterView;
import ingot.status.Finding;
import ingot.status.HostRecord;
import ingot.status.Membership.Step;
import ingot.status.Reason;
import ingot.status.Target;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Lets hosts into a cluster: a token each while they join, and the control plane one at a time. */
final class Admitting {
    private static final Duration TOKEN_LIFE = Duration.ofMinutes(30);
    private static final Duration EXTENDED_BELOW = Duration.ofMinutes(20);

    private Admitting() {}

    static void tokens(ClusterTurn t) {
        Set<String> unused = new TreeSet<>(t.view.tokens().keySet());
        for (Seat seat : t.seats) {
            String id = seat.tokenId();
            if (id == null) continue;
            unused.remove(id);
            Instant expires = t.view.tokens().get(id);
            if (expires != null && expires.isAfter(t.in.wallClock().plus(EXTENDED_BELOW))) continue;
            String secret = t.in.tokenSecret()
                    .apply(requireNonNull(requireNonNull(seat.membership()).run()));
            Instant until = t.in.wallClock().plus(TOKEN_LIFE).truncatedTo(ChronoUnit.SECONDS);
            String refusal = t.chore("token " + id, new ClusterChange.PutToken(id, secret, seat.node(), until));
            if (refusal != null)
                t.obstacles.put(seat.name(), new Finding(Reason.CLUSTER_REFUSED, "It has no token. " + refusal));
        }
        unused.forEach(id -> t.chore("drop token " + id, new ClusterChange.DeleteToken(id)));
    }

    /** kubeadm adds a member only to an etcd whose members are all well. */
    static void nextControlPlane(ClusterTurn t) {
        ClusterView.Etcd etcd = t.view.etcd();
        List<Seat> controlPlane = t.seats.stream().filter(Seat::controlPlane).toList();
        if (etcd == null || etcd.trouble() != null || !etcd.members().stream().allMatch(Quorum::well)) return;
        // One that is paused in the middle of its join may still be at it.
        if (controlPlane.stream().anyMatch(seat -> seat.at(Step.JOINING) && seat.host() != null && !seat.excluded()))
            return;
        Seat next = controlPlane.stream()
                .filter(seat -> seat.trying() && seat.at(Step.FIT) && t.clean.contains(seat.name()))
                .findFirst()
                .orElse(null);
        Cluster.Kubeadm kubeadm = t.cluster.kubeadm();
        if (next == null || kubeadm == null || Versions.refusal(t.cluster, t.seats) != null) return;
        List<Seat> busy = controlPlane.stream()
                .filter(seat -> seat.record().has(HostRecord.Mark.JOIN_MAY_RUN)
                        && !seat.name().equals(next.name()))
                .toList();
        List<Target> unwatched = busy.stream()
                .map(seat -> KubeadmRuns.target(seat.name(), Departing.installId(seat.record())))
                .toList();
        if (busy.stream().anyMatch(seat -> seat.managed() && seat.record().bmcAnswers())
                || !t.confirmedFor(next, unwatched)) return;
        // Not before a host has shown that it has this version, so that a wrong image changes nothing in the cluster.
        String key = "version " + kubeadm.version() + " for " + next.name();
        String refusal = t.chore(key, new ClusterChange.SetVersion(kubeadm.version()));
        if (refusal != null) t.obstacles.put(next.name(), new Finding(Reason.CLUSTER_REFUSED, refusal));
        if (t.in.done().contains(key)) t.turn = next.name();
    }
}
