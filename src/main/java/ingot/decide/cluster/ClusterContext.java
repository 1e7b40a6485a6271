package ingot.decide.cluster;

import ingot.decide.confirm.ConfirmationTargets;
import ingot.decide.disruption.DrainProgress;
import ingot.fleet.Cluster;
import ingot.status.Condition;
import ingot.status.Finding;
import ingot.status.Reason;
import ingot.status.Text;
import ingot.status.cluster.ClusterChange;
import ingot.status.cluster.ClusterDraft;
import ingot.status.cluster.ClusterRecord;
import ingot.status.cluster.ClusterView;
import ingot.status.host.Target;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The working state of one decision for a valid cluster. {@link ClusterState} and {@link ClusterDecision} explain the
 * results that the rules collect here.
 */
public final class ClusterContext {
    public final ClusterSituation situation;
    public final Cluster cluster;
    public final ClusterView view;
    public final List<ClusterHost> hosts;
    public final ClusterDraft draft;
    final Map<String, ClusterTask> tasks = new TreeMap<>();
    final Set<String> postponed = new TreeSet<>();
    public final Map<String, DrainProgress.Query> queries = new TreeMap<>();
    public final Map<String, List<Target>> losses = new TreeMap<>();
    public final Set<String> clean = new TreeSet<>();
    public final Set<String> drained = new TreeSet<>();
    public final Set<String> spared = new TreeSet<>();
    public final Map<String, Finding> obstacles = new TreeMap<>();

    public @Nullable String nextToJoin;

    ClusterContext(ClusterSituation situation, Cluster cluster) {
        this.situation = situation;
        this.cluster = cluster;
        this.view = situation.view();
        this.hosts = ClusterHost.of(situation.name(), situation.desired(), situation.hosts());
        this.draft = new ClusterDraft(situation.record());
    }

    /** Asks for the change. Returns why the change last failed, or null if it has not failed. */
    public @Nullable String request(String key, ClusterChange change) {
        return request(key, new ClusterTask.Harmless(change));
    }

    public @Nullable String request(String key, ClusterTask task) {
        tasks.put(key, task);
        return situation.refusals().get(key);
    }

    /** Puts a task off without forgetting it. Returns why the task last failed, or null if it has not failed. */
    @Nullable
    String postpone(String key) {
        postponed.add(key);
        return situation.refusals().get(key);
    }

    /**
     * Returns whether a person has confirmed that this host may run kubeadm, although the {@code unwatched} hosts may
     * still be running it. If not, this asks for the confirmation.
     */
    public boolean confirmedFor(ClusterHost next, List<Target> unwatched) {
        if (unwatched.stream().allMatch(target -> ConfirmationTargets.confirmed(next.record(), target))) return true;
        losses.put(next.name(), unwatched);
        return false;
    }

    /** Whether ingot makes the cluster's PKI, and therefore founds the cluster. */
    public boolean ownsPki() {
        return cluster.controlPlane().secret() == null;
    }

    /** Whether the view is up to date, and shows the cluster on record. */
    boolean open() {
        return view.live() && draft.origin != null && Objects.equals(draft.origin.id(), view.id());
    }

    boolean pushed() {
        return situation.pushed()
                && Objects.equals(draft.origin, situation.record().origin())
                && Objects.equals(draft.founder, situation.record().founder());
    }

    /** Whether the host's step is pushed. Otherwise the next daemon would not know that the host has to join again. */
    public boolean knownToAnyDaemon(ClusterHost clusterHost) {
        return !situation.unpushed().contains(clusterHost.name());
    }

    public void condition(String type, @Nullable Finding found) {
        draft.condition(
                type,
                found == null
                        ? null
                        : new Condition(
                                type, found.reason(), Text.plain(found.message()), remedy(found.reason(), null)));
    }

    /** Fills in the reason's remedy. {@code hostFile} is the file to edit, or null for the Cluster's own file. */
    String remedy(Reason reason, @Nullable String hostFile) {
        String file = Text.plain(hostFile == null ? cluster.place().file() : hostFile);
        return reason.remedy.replace("{cluster}", situation.name()).replace("{file}", file);
    }

    /** Returns the host whose install has founded the cluster or is about to, or null if there is none. */
    public @Nullable ClusterHost founder() {
        ClusterRecord.Founder founder = draft.founder;
        return hosts.stream()
                .filter(clusterHost -> founder != null
                        && clusterHost.record().install() != null
                        && clusterHost.record().install().id().equals(founder.install()))
                .findFirst()
                .orElse(null);
    }
}
