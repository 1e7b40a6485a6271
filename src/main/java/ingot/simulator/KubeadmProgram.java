package ingot.simulator;

import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for kubeadm and the kubelet on simulated hosts. No method may block, and any thread may complete a stage.
 */
public interface KubeadmProgram {
    /** The Kubernetes version of a simulated system, unless the system is given another. */
    String VERSION = "1.34.3";

    /** The requestor of a kubelet that starts without kubeadm. As the token of a run, it stands for such a start. */
    String BY_ITSELF = "system:serviceaccount:nodes:bootstrapper";

    /**
     * One run of kubeadm on one host. The run also identifies the kubelet that it configures.
     *
     * @param token the bootstrap token as ID.SECRET, null for an init, or {@link #BY_ITSELF}
     * @param authorities PEM files by their paths below /etc/kubernetes/pki
     * @param config kubeadm's configuration, as the host received it
     * @param version the version of the host's kubeadm and kubelet
     * @param faults tells whether the host has a fault at the time of asking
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

        /** Returns the name that the host's kubelet uses. */
        public String kubeletName() {
            return has(Fault.KUBELET_MISNAMED) ? "localhost" : node;
        }

        @Override
        public String toString() {
            return "Run[" + id + " on " + node + "]";
        }
    }

    /** Runs {@code kubeadm init}. The message of a failure is the last thing that kubeadm printed. */
    CompletionStage<Void> init(Run run);

    /** Runs {@code kubeadm join}. The message of a failure is the last thing that kubeadm printed. */
    CompletionStage<Void> join(Run run);

    /** Kills kubeadm. Whatever the run has started keeps running. */
    void kill(Run run);

    /** Runs {@code kubeadm reset}, which stops the run's kubelet and etcd member for good. */
    CompletionStage<Void> reset(Run run);

    /** Returns whether anything answers at the endpoint, which is given as HOST:PORT. */
    CompletionStage<Boolean> probe(String endpoint);

    /**
     * Reports that the run's host has started or stopped. A stop ends a run that is under way. The host also calls this
     * method whenever its faults change.
     */
    void setRunning(Run run, boolean running);
}
