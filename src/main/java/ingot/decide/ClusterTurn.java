package ingot.decide;

import ingot.fleet.Cluster;
import ingot.status.ClusterChange;
import ingot.status.ClusterDraft;
import ingot.status.ClusterView;
import ingot.status.Condition;
import ingot.status.Finding;
import ingot.status.Reason;
import ingot.status.Target;
import ingot.status.Text;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One decision for a valid cluster in the making. */
final class ClusterTurn {
    final ClusterSituation in;
    final Cluster cluster;
    final ClusterView view;
    final List<Seat> seats;
    final ClusterDraft r;
    final Map<String, Chore> chores = new TreeMap<>();
    final Map<String, DrainProgress.Look> looks = new TreeMap<>();
    final Map<String, List<Target>> losses = new TreeMap<>();
    final Set<String> clean = new TreeSet<>();
    final Set<String> drained = new TreeSet<>();
    final Set<String> spared = new TreeSet<>();
    final Map<String, Finding> obstacles = new TreeMap<>();

    @Nullable
    String turn;

    ClusterTurn(ClusterSituation in, Cluster cluster) {
        this.in = in;
        this.cluster = cluster;
        this.view = in.view();
        this.seats = Seat.of(in.name(), in.desired(), in.hosts());
        this.r = new ClusterDraft(in.record());
    }

    /** Asks for the change, and gives why it last failed, if it did. */
    @Nullable
    String chore(String key, ClusterChange change) {
        return chore(key, new Chore.Harmless(change));
    }

    @Nullable
    String chore(String key, Chore chore) {
        chores.put(key, chore);
        return in.refusals().get(key);
    }

    /** Returns whether a person has confirmed that this host may run kubeadm, though those others may still do so. */
    boolean confirmedFor(Seat next, List<Target> unwatched) {
        if (unwatched.stream().allMatch(target -> Targets.confirmed(next.record(), target))) return true;
        losses.put(next.name(), unwatched);
        return false;
    }

    /** Whether ingot made its PKI, and so is the one to found it. */
    boolean own() {
        return cluster.kubeadm() != null && cluster.kubeadm().pki() == null;
    }

    /** Whether the view is an up-to-date one of the cluster on record. */
    boolean open() {
        return view.live() && r.origin != null && Objects.equals(r.origin.id(), view.id());
    }

    boolean pushed() {
        return in.pushed()
                && Objects.equals(r.origin, in.record().origin())
                && Objects.equals(r.founder, in.record().founder());
    }

    void condition(String type, @Nullable Finding found) {
        r.condition(
                type,
                found == null
                        ? null
                        : new Condition(
                                type, found.reason(), Text.plain(found.message()), remedy(found.reason(), null)));
    }

    /** @param hostFile the file to edit, if it is not the Cluster's */
    String remedy(Reason reason, @Nullable String hostFile) {
        String file = Text.plain(hostFile == null ? cluster.place().file() : hostFile);
        return reason.remedy.replace("{cluster}", in.name()).replace("{file}", file);
    }
}
