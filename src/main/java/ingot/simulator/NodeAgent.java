package ingot.simulator;

import ingot.status.report.NodeReport;
import ingot.status.report.NodeReport.Api;
import ingot.status.report.NodeReport.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Simulates the part of an installed system that joins it to a cluster. Like the disk, the agent's state survives a
 * reboot. The class is thread-safe.
 */
public final class NodeAgent {
    private static final Duration SKEW = Duration.ofHours(-7);

    private final KubeadmProgram kubeadm;
    private final String version;
    private final Predicate<Fault> faults;
    private @Nullable String endpoint;
    private KubeadmProgram.@Nullable Run run;
    private Outcome outcome = Outcome.NONE;
    private Outcome reported = Outcome.NONE;
    private String detail = "";
    private boolean resetting;
    private boolean running;
    /**
     * Counts stops and resets, so that the agent can ignore the late result of a command that one of them interrupted.
     */
    private int generation;

    public NodeAgent(KubeadmProgram kubeadm, String version, Predicate<Fault> faults) {
        this.version = version;
        this.kubeadm = kubeadm;
        this.faults = faults;
    }

    public synchronized KubeadmProgram.@Nullable Run run() {
        return run;
    }

    public String version() {
        return version;
    }

    public synchronized Outcome outcome() {
        return outcome;
    }

    public synchronized void setRunning(boolean now) {
        running = now;
        if (!now) {
            generation++;
            endpoint = null;
            resetting = false;
            if (outcome == Outcome.RUNNING) fail("The host restarted while kubeadm ran.");
        }
        faultsChanged();
    }

    public synchronized void faultsChanged() {
        if (run != null) kubeadm.setRunning(run, running);
    }

    /** Probes the cluster's endpoint, if one is known, and then returns the host's report. */
    public CompletionStage<NodeReport> report(Instant now) {
        return api().thenApply(api -> report(api, now));
    }

    private synchronized CompletionStage<Api> api() {
        if (endpoint == null) return CompletableFuture.completedFuture(Api.UNKNOWN);
        if (faults.test(Fault.API_NAME_UNKNOWN)) return CompletableFuture.completedFuture(Api.UNRESOLVED);
        if (faults.test(Fault.API_FILTERED)) return CompletableFuture.completedFuture(Api.SILENT);
        return kubeadm.probe(endpoint).handle((answers, error) -> error == null && answers ? Api.ANSWERS : Api.SILENT);
    }

    private synchronized NodeReport report(Api api, Instant now) {
        reported = outcome;
        boolean installed = !faults.test(Fault.KUBELET_MISSING);
        boolean enabled = installed && !faults.test(Fault.KUBELET_DISABLED);
        // Until kubeadm has configured it, a kubelet exits as soon as it starts.
        boolean kubeletRuns = enabled && run != null && !faults.test(Fault.KUBELET_CRASHES);
        return new NodeReport(
                faults.test(Fault.SET_UP_HANGS),
                faults.test(Fault.SET_UP_FAILS) ? "Runparts: 1 failures (runcmd) in 1 attempted commands" : null,
                installed && !faults.test(Fault.SET_UP_FAILS) ? version : null,
                new NodeReport.Kubelet(installed, enabled, kubeletRuns),
                api,
                faults.test(Fault.CLOCK_OFF) ? now.plus(SKEW) : now,
                run == null ? null : run.id(),
                outcome,
                detail);
    }

    public synchronized void probe(String hostAndPort) {
        endpoint = hostAndPort;
    }

    /**
     * Starts a run of kubeadm, and returns whether it did. No run starts while the host is down, or until the previous
     * run has been reset.
     */
    public synchronized boolean begin(KubeadmProgram.Run order) {
        if (run != null || !running) return false;
        run = order;
        endpoint = order.endpoint();
        outcome = Outcome.RUNNING;
        int startedIn = generation;
        var unused = (order.token() == null ? kubeadm.init(order) : kubeadm.join(order))
                .whenComplete((done, error) -> ended(startedIn, error));
        return true;
    }

    private synchronized void ended(int startedIn, @Nullable Throwable error) {
        if (generation != startedIn) return;
        Throwable cause = error instanceof CompletionException wrapped ? wrapped.getCause() : error;
        if (cause == null) outcome = Outcome.SUCCEEDED;
        else fail(String.valueOf(cause.getMessage()));
    }

    /**
     * Starts to reset the run with that id, and returns whether it did. If kubeadm ran at the last report, it is only
     * killed.
     */
    public synchronized boolean reset(String id) {
        if (run == null || !run.id().equals(id) || resetting || !running) return false;
        int startedIn = ++generation;
        if (reported == Outcome.RUNNING) {
            kubeadm.kill(run);
            fail("The run was called off.");
            return false;
        }
        resetting = true;
        if (outcome != Outcome.FAILED) fail("The host is running kubeadm reset.");
        var unused = kubeadm.reset(run).whenComplete((done, error) -> wasReset(startedIn, error == null));
        return true;
    }

    private synchronized void wasReset(int startedIn, boolean done) {
        if (generation != startedIn) return;
        resetting = false;
        if (!done) return;
        run = null;
        outcome = Outcome.NONE;
        detail = "";
    }

    private void fail(String words) {
        outcome = Outcome.FAILED;
        detail = words;
    }
}
