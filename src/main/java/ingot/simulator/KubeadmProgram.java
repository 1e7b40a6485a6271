package ingot.simulator;

import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What kubeadm and the kubelet do on simulated hosts. No call may block, and any thread may complete a stage. */
public interface KubeadmProgram {
    /** That of a simulated system, unless it is given another. */
    String VERSION = "1.34.3";

    /**
     * One run of kubeadm on one host, which stands for its kubelet from then on.
     *
     * @param token ID.SECRET; absent for an init
     * @param authorities PEM files by their paths below /etc/kubernetes/pki
     * @param config kubeadm's configuration, as the host got it
     * @param version that of its kubeadm and its kubelet
     * @param faults those that the host has at the time of asking
     */
    record Run(
            String id,
            String node,
            String address,
            boolean controlPlane,
            String endpoint,
            @Nullable String token,
            Map<String, String> authorities,
            String config,
            String version,
            Predicate<Fault> faults) {

        public boolean has(Fault fault) {
            return faults.test(fault);
        }

        /** The name that its kubelet goes by. */
        public String kubeletName() {
            return has(Fault.KUBELET_MISNAMED) ? "localhost" : node;
        }

        @Override
        public String toString() {
            return "Run[" + id + " on " + node + "]";
        }
    }

    /** The message of a failure is kubeadm's last words. */
    CompletionStage<Void> init(Run run);

    /** The message of a failure is kubeadm's last words. */
    CompletionStage<Void> join(Run run);

    /** Ends the run if it is under way, and its kubelet and etcd member for good. */
    CompletionStage<Void> reset(Run run);

    /** Whether anything answers at that HOST:PORT. */
    CompletionStage<Boolean> probe(String endpoint);

    /** The host of that run has stopped, which ends a run that is under way, or has started. A change of its faults says it again. */
    void setRunning(Run run, boolean running);
}
