package ingot.decide;

import static java.util.Objects.requireNonNull;

import ingot.fleet.Cluster;
import ingot.fleet.Host;
import ingot.fleet.Member;
import ingot.status.Attempt;
import ingot.status.Call;
import ingot.status.ClusterView;
import ingot.status.Finding;
import ingot.status.Install;
import ingot.status.Membership;
import ingot.status.Membership.Step;
import ingot.status.Milestone;
import ingot.status.NodeReport;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.Stage;
import ingot.status.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The join stage of one host: it is found fit, gets its turn, runs kubeadm, and its Node turns Ready. */
final class Joining {
    /** A system reports every few seconds, so one that has not for this long has stopped. */
    private static final Duration SILENCE = Duration.ofSeconds(45);

    private static final Duration LONGEST_RESET = Duration.ofMinutes(3);

    private final Turn t;
    private final Host host;
    private final Attempt attempt;
    private final Membership m;
    private final ClusterState cluster;
    private final Cluster declared;
    private final @Nullable NodeReport report;
    private final Instant deadline;

    private Joining(Turn t, Host host, Attempt attempt, ClusterState cluster) {
        this.t = t;
        this.host = host;
        this.attempt = attempt;
        this.m = requireNonNull(t.r.membership);
        this.cluster = cluster;
        this.declared = requireNonNull(t.in.desired().clusters().get(m.cluster()));
        this.report = t.callFrom(attempt) instanceof Call.Node call ? call.report() : null;
        this.deadline = t.after(t.policy.timeouts().join());
    }

    static Action advance(Turn t, Host host, Attempt attempt) {
        ClusterState cluster =
                t.in.standing().clusters().get(requireNonNull(t.r.membership).cluster());
        if (t.r.phase != Phase.PROVISIONING || t.r.stage != Stage.JOIN)
            t.show(Phase.PROVISIONING, Stage.JOIN, Reason.JOINING, "It has booted, and is being checked.");
        if (cluster == null) return t.suspend(Action.Simple.REST);
        if (cluster.view().endpoint() != null && t.callFrom(attempt) instanceof Call.Node)
            t.reply = new Reply.Probe(cluster.view().endpoint());
        return new Joining(t, host, attempt, cluster).next();
    }

    /** Until some Node is Ready, one that is not says more of the cluster's network than of its host. */
    static boolean anyReady(ClusterView view) {
        return view.nodes().values().stream().anyMatch(ClusterView.Node::ready);
    }

    private Action next() {
        boolean founded = cluster.record().origin() != null && cluster.foundedBy(install());
        if (founded && (m.step() == Step.FOUNDING || m.step() == Step.UNDOING)) return registered();
        return switch (m.step()) {
            case PREPARING, FIT -> prepare();
            case FOUNDING -> found();
            case UNDOING -> undo();
            case JOINING -> join();
            case REGISTERED -> awaitReady();
            case JOINED, LEFT -> throw new IllegalStateException("it has joined");
        };
    }

    private Action prepare() {
        if (report == null) {
            if (!t.past(t.after(SILENCE)) && !t.past(deadline))
                return Turn.by(t.after(SILENCE), new Action.Wait(deadline));
            if (m.holdsStaleInit()) return giveUpInit(silent());
            return unfit(silent());
        }
        boolean exists = cluster.record().origin() != null;
        if (report.run() != null) return reset(report.run(), exists);
        Finding flaw = Fitness.ofMachine(report, declared.kubeadm(), t.now);
        if (flaw != null) return unfit(flaw);
        Finding way = cluster.view().endpoint() == null
                ? null
                : Fitness.ofEndpoint(report, cluster.view().endpoint(), exists);
        boolean needed = exists ? cluster.open() : m.controlPlane();
        if (way != null && needed && way.reason() != Reason.WAITING_FOR_CLUSTER) return unfit(way);
        boolean fit = way == null && report.api() != NodeReport.Api.UNKNOWN;
        t.r.membership = m.at(fit ? Step.FIT : Step.PREPARING, null);
        // The name may be missing from DNS for everyone, so it is shown and uses up no try yet.
        if (way != null && way.reason() == Reason.API_NAME_NOT_RESOLVED) return pause(way);
        if (!fit || !cluster.pushed()) return awaitCluster();
        if (!exists) return cluster.foundedBy(install()) ? begin(Step.FOUNDING) : awaitCluster();
        if (!cluster.open()) return awaitCluster();
        if (!m.claimed() && node() != null) return nameTaken();
        Finding skew = m.controlPlane()
                ? cluster.skew().controlPlane()
                : cluster.skew().workers();
        if (skew != null) return pause(skew);
        boolean turn = m.controlPlane()
                ? t.in.name().equals(cluster.turn())
                : cluster.clean().contains(t.in.name());
        return turn ? begin(Step.JOINING) : awaitCluster();
    }

    /** What a failed try left goes out of the cluster first: a member of etcd that is stopped still counts against the quorum. */
    private Action reset(String run, boolean exists) {
        t.r.membership = m.at(Step.PREPARING, m.run());
        if (!m.claimed()) return nameTaken();
        boolean ofInit = run.equals(m.run());
        if (ofInit && t.past(deadline))
            return giveUpInit(new Finding(Reason.KUBEADM_FAILED, "kubeadm reset did not end" + within() + "."));
        if (exists && !ofInit && !cluster.clean().contains(t.in.name())) return awaitCluster();
        if (t.past(deadline))
            return fail(new Finding(Reason.KUBEADM_FAILED, "kubeadm reset did not end" + within() + "."));
        show(new Finding(Reason.JOINING, "Undoing its last try."));
        return order(new Reply.Reset(run), new Action.Wait(deadline));
    }

    private Action nameTaken() {
        t.r.membership = m.at(Step.PREPARING, null);
        t.show(
                Phase.BLOCKED,
                Stage.JOIN,
                Reason.NODE_NAME_TAKEN,
                "The cluster %s has a Node named %s that ingot did not bring in. Both are left as they are."
                        .formatted(m.cluster(), m.node()));
        return t.suspend(Action.Simple.REST);
    }

    private Action unfit(Finding flaw) {
        t.r.membership = m.at(Step.PREPARING, null);
        if (t.past(deadline)) return fail(flaw);
        // The clock's reading wavers, and would make a commit each time.
        if (flaw.reason() == Reason.SET_UP_UNFINISHED) show(new Finding(Reason.JOINING, flaw.message()));
        else if (flaw.reason() != Reason.CLOCK_OFF || t.r.reason != Reason.CLOCK_OFF) show(flaw);
        return Turn.by(t.now.plus(SILENCE), new Action.Wait(deadline));
    }

    private Action begin(Step step) {
        t.r.membership = m.at(step, t.in.newId());
        showRunning(step);
        return t.restart();
    }

    private void showRunning(Step step) {
        show(new Finding(
                Reason.JOINING,
                "Running kubeadm %s for the cluster %s."
                        .formatted(step == Step.FOUNDING ? "init" : "join", m.cluster())));
    }

    private Action found() {
        if (!cluster.foundedBy(install()))
            return giveUpInit(new Finding(Reason.KUBEADM_FAILED, "Another host has taken over from its kubeadm init."));
        if (outcome() == NodeReport.Outcome.SUCCEEDED) return registered();
        if (outcome() == NodeReport.Outcome.FAILED) return giveUpInit(kubeadmFailed("init"));
        if (t.past(deadline))
            return giveUpInit(
                    report == null
                            ? silent()
                            : new Finding(Reason.KUBEADM_FAILED, "kubeadm init did not end" + within() + "."));
        showRunning(Step.FOUNDING);
        return report != null
                        && report.run() == null
                        && cluster.pushed()
                        && cluster.view().endpoint() != null
                ? order(Reply.Simple.RUN_KUBEADM, new Action.Wait(deadline))
                : new Action.Wait(deadline);
    }

    private Action giveUpInit(Finding why) {
        t.r.membership = m.at(Step.UNDOING, m.run());
        show(why);
        return t.restart();
    }

    /** The init is known to be over once the host has reset it, or is off. The failure is counted only then. */
    private Action undo() {
        boolean remembered = t.r.reason == Reason.KUBEADM_FAILED
                || t.r.reason == Reason.HOST_WENT_SILENT
                || t.r.reason == Reason.KUBELET_NOT_RUNNING;
        Finding why = remembered && t.r.reason != null
                ? new Finding(t.r.reason, t.r.message)
                : new Finding(Reason.KUBEADM_FAILED, "Its kubeadm init was given up.");
        Instant patience =
                t.after(BmcWatch.clamp(t.policy.timeouts().join().dividedBy(3), Duration.ZERO, LONGEST_RESET));
        boolean off = t.past(patience) && Switching.reached(t, Power.OFF);
        // The order may still have been on its way when the init was given up.
        Instant heard = t.after(BmcWatch.clamp(t.policy.timeouts().join().dividedBy(4), Duration.ZERO, SILENCE));
        if (!off && report != null && report.run() == null && !t.past(heard)) return new Action.Wait(heard);
        if (off || (report != null && report.run() == null)) {
            if (off) t.r.power = Power.OFF;
            t.r.membership = m.at(Step.PREPARING, report != null && report.run() == null ? null : m.run());
            return fail(why);
        }
        if (!t.past(patience)) {
            Action wait = new Action.Wait(patience);
            return report == null ? wait : order(new Reply.Reset(requireNonNull(report.run())), wait);
        }
        Action next = Switching.off(t, false);
        boolean mayBeStale = next instanceof Action.Request request && request.changes() && !mayAct();
        return mayBeStale ? Action.Simple.SYNC : next;
    }

    private Action join() {
        Finding obstacle = cluster.obstacles().get(t.in.name());
        if (outcome() == NodeReport.Outcome.SUCCEEDED) return registered();
        if (outcome() == NodeReport.Outcome.FAILED) return giveUpJoin(diagnose(obstacle, kubeadmFailed("join")));
        if (report != null && report.run() != null && !report.run().equals(m.run()))
            return giveUpJoin(new Finding(Reason.KUBEADM_FAILED, "An earlier run of kubeadm was still on it."));
        if (!cluster.open()) return awaitApi();
        if (obstacle != null && obstacle.reason() == Reason.CLUSTER_REFUSED) return pause(obstacle);
        if (t.past(deadline)) {
            // It may be running pods by now, and only its last report be missing. One that still reports knows better.
            ClusterView.Node node = node();
            if (report == null && node != null && node.ready() && !m.controlPlane()) return registered();
            return giveUpJoin(diagnose(
                    obstacle,
                    report == null
                            ? silent()
                            : node == null
                                    ? neverRegistered()
                                    : new Finding(Reason.KUBEADM_FAILED, "kubeadm join did not end" + within() + ".")));
        }
        if (obstacle != null) show(obstacle);
        else showRunning(Step.JOINING);
        boolean hasToken = cluster.view().tokens().containsKey(Seat.tokenId(requireNonNull(m.run())));
        Action wait = new Action.Wait(deadline);
        return report != null && report.run() == null && hasToken ? order(Reply.Simple.RUN_KUBEADM, wait) : wait;
    }

    /** The earliest link of the chain that is known to be broken. */
    private Finding diagnose(@Nullable Finding obstacle, Finding otherwise) {
        Finding flaw = report == null ? null : Fitness.ofMachine(report, declared.kubeadm(), t.now);
        if (flaw == null && report != null && cluster.open() && report.api() != NodeReport.Api.UNKNOWN)
            flaw = Fitness.ofEndpoint(report, cluster.view().endpoint(), true);
        if (flaw != null) return flaw;
        if (obstacle != null) return obstacle;
        // The cluster's outage is not this host's fault.
        return cluster.open()
                ? otherwise
                : new Finding(Reason.API_UNREACHABLE, "The cluster was away during its join. " + otherwise.message());
    }

    private Finding kubeadmFailed(String verb) {
        NodeReport failed = requireNonNull(report);
        // Before its preflight checks are passed, kubeadm has not started the kubelet.
        boolean kubelet = !failed.kubelet().running()
                && failed.detail().toLowerCase(Locale.ROOT).contains("kubelet")
                && !failed.detail().contains("[ERROR");
        return new Finding(
                kubelet ? Reason.KUBELET_NOT_RUNNING : Reason.KUBEADM_FAILED,
                "kubeadm %s failed%s: %s"
                        .formatted(verb, kubelet ? ", and the kubelet is not running" : "", failed.detail()));
    }

    private Action giveUpJoin(Finding why) {
        t.r.membership = m.at(Step.PREPARING, null);
        return fail(why);
    }

    private Action registered() {
        t.r.membership = m.at(Step.REGISTERED, m.run());
        showRegistered();
        return t.restart();
    }

    private void showRegistered() {
        show(new Finding(Reason.JOINING, "kubeadm has ended. Waiting for its Node to be Ready."));
    }

    /** A control-plane host that is off may be the very reason why the cluster does not answer. */
    private Action awaitApi() {
        if (!m.controlPlane() || report != null) return awaitCluster();
        BmcView.Seen<Power> power = t.bmc.power();
        if (power == null || !power.within(SILENCE, t.now)) {
            Action wait = awaitCluster();
            Action read = BmcWatch.ask(t, Action.Request.READ_POWER);
            return read instanceof Action.Request ? read : wait;
        }
        if (power.value() != Power.OFF) return awaitCluster();
        t.r.power = Power.OFF;
        return fail(new Finding(Reason.HOST_WENT_SILENT, "It was switched off while it joined."));
    }

    private Action awaitReady() {
        if (!cluster.open()) return awaitApi();
        ClusterView.Node node = node();
        Member member = requireNonNull(host.member());
        Finding obstacle = cluster.obstacles().get(t.in.name());
        if (node != null && node.ready()) {
            if (m.controlPlane() && (leftEtcd() || cluster.view().etcd() == null)) {
                // etcd is asked anew when kubeadm ends, so only an answer that lasts is believed.
                if (!t.past(t.after(SILENCE))) return new Action.Wait(t.after(SILENCE));
                if (leftEtcd())
                    return giveUpJoin(new Finding(
                            Reason.KUBEADM_FAILED,
                            "kubeadm has ended, but etcd has no member named " + m.node() + "."));
            }
            if (!Tidying.marked(member, node)) return obstacle != null ? pause(obstacle) : Action.Simple.REST;
            t.r.membership = m.joined(node);
            t.r.departure = null;
            t.r.attempt = attempt.at(Attempt.Step.ENDED);
            t.r.failure = null;
            t.r.reach(Milestone.JOINED);
            return t.restart();
        }
        Finding why = node == null
                ? neverRegistered()
                : new Finding(Reason.NODE_NOT_READY, "Its Node is registered, and not Ready: " + node.message());
        if (report != null && !report.kubelet().running() && t.past(t.after(SILENCE)))
            why = new Finding(Reason.KUBELET_NOT_RUNNING, "kubeadm has ended, but the kubelet is not running.");
        if (why.reason() == Reason.NODE_NOT_READY && !anyReady(cluster.view())) {
            if (t.r.reason == Reason.NODE_NOT_READY || t.past(t.after(SILENCE))) return pause(why);
            // Every first Node is so until the network plugin has started.
            showRegistered();
            return new Action.Wait(t.after(SILENCE));
        }
        // kubeadm waits for the Node, so one that is missing a moment later has been deleted or misnamed.
        Instant limit = node == null && t.after(SILENCE).isBefore(deadline) ? t.after(SILENCE) : deadline;
        if (!t.past(limit)) {
            if (node != null && (t.past(t.after(SILENCE)) || t.r.reason != Reason.JOINING)) show(why);
            return t.past(t.after(SILENCE))
                    ? new Action.Wait(limit)
                    : Turn.by(t.after(SILENCE), new Action.Wait(limit));
        }
        // The founder holds the cluster, and is not reset while it may be in etcd.
        boolean holdsCluster = cluster.foundedBy(install()) && !leftEtcd();
        return node == null && !holdsCluster ? giveUpJoin(why) : fail(why);
    }

    private boolean leftEtcd() {
        ClusterView.Etcd etcd = cluster.view().etcd();
        return etcd != null
                && etcd.trouble() == null
                && etcd.members().stream().noneMatch(member -> member.name().equals(m.node()));
    }

    /** A daemon that has been replaced, or whose successor would not know of the order, gives none. */
    private Action order(Reply reply, Action meanwhile) {
        Finding git = t.in.services().git();
        if (git != null) return pause(git);
        if (!mayAct()) return Action.Simple.SYNC;
        t.reply = reply;
        return meanwhile;
    }

    private boolean mayAct() {
        return t.in.observed().pushed() && t.in.services().current();
    }

    private Action awaitCluster() {
        Finding obstacle = cluster.obstacles().get(t.in.name());
        if (obstacle != null) return pause(obstacle);
        ClusterView.Etcd etcd = cluster.view().etcd();
        String what = cluster.record().origin() == null && !m.inside()
                ? "to be founded"
                : !cluster.open() ? "to answer" : "to give it its turn";
        if (cluster.open() && m.controlPlane() && etcd != null) {
            if (etcd.trouble() != null) what += ". " + etcd.trouble().replaceFirst("\\.$", "");
            else if (!etcd.members().stream().allMatch(Quorum::well))
                what += ", which needs every member of etcd to be healthy and to vote";
        }
        return pause(
                new Finding(Reason.WAITING_FOR_CLUSTER, "Waiting for the cluster %s %s.".formatted(m.cluster(), what)));
    }

    /** It waits for something that is not its fault, so its time does not run. */
    private Action pause(Finding why) {
        show(why);
        t.deadline = Decision.Deadline.RESTARTS;
        return new Action.Wait(t.now.plus(SILENCE));
    }

    private void show(Finding finding) {
        t.show(Phase.PROVISIONING, Stage.JOIN, finding);
    }

    private Action fail(Finding why) {
        return Failures.ofAttempt(t, host, attempt, why, Milestone.JOINED);
    }

    private NodeReport.Outcome outcome() {
        return report != null && report.run() != null && report.run().equals(m.run())
                ? report.outcome()
                : NodeReport.Outcome.NONE;
    }

    private ClusterView.@Nullable Node node() {
        return cluster.view().nodes().get(m.node());
    }

    private Install install() {
        return requireNonNull(t.r.install);
    }

    private static Finding silent() {
        return new Finding(Reason.HOST_WENT_SILENT, "It has booted, but no longer reports.");
    }

    private Finding neverRegistered() {
        return new Finding(
                Reason.NODE_NEVER_REGISTERED,
                "kubeadm was run, but the cluster %s has no Node named %s.".formatted(m.cluster(), m.node()));
    }

    private String within() {
        return " within " + Text.duration(t.policy.timeouts().join());
    }
}
