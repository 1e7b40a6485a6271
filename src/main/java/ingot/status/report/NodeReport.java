package ingot.status.report;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What an installed system reports while it joins a cluster.
 *
 * @param settingUp whether the first-boot configuration is still running
 * @param setUpError the first error of cloud-init in this boot; null if there was none
 * @param kubeadm the version of kubeadm, without a leading v; null if kubeadm is not installed
 * @param clock the host's time when it made the call
 * @param run the id of the last order to run kubeadm, which the host remembers through a reboot; null if there was
 *     none, or once kubeadm is reset
 * @param detail the end of kubeadm's output, if kubeadm failed
 */
public record NodeReport(
        boolean settingUp,
        @Nullable String setUpError,
        @Nullable String kubeadm,
        Kubelet kubelet,
        Api api,
        Instant clock,
        @Nullable String run,
        Outcome outcome,
        String detail) {

    public record Kubelet(boolean installed, boolean enabled, boolean running) {}

    /** Whether the host can reach the cluster's endpoint. */
    public enum Api {
        /** The host has not been told the endpoint yet. */
        UNKNOWN,
        UNRESOLVED,
        SILENT,
        /** The endpoint answers, whatever its HTTP status and its certificate. */
        ANSWERS
    }

    /** How the latest run of kubeadm went. A run counts as failed if a reboot cut it short, or if it is being reset. */
    public enum Outcome {
        NONE,
        RUNNING,
        SUCCEEDED,
        FAILED
    }
}
