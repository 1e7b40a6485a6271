package ingot.status.report;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What an installed system says of its way into a cluster.
 *
 * @param settingUp its first-boot configuration is still being carried out
 * @param setUpError the first error of cloud-init in this boot; null if there was none
 * @param kubeadm its version without a leading v; absent if it is not installed
 * @param clock its time as it made the call
 * @param run the order that it last took, which it remembers through a reboot; absent if none, or once it is reset
 * @param detail kubeadm's last words, if it failed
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

    /** The cluster's endpoint, as seen from the host. */
    public enum Api {
        /** It has not been told the endpoint yet. */
        UNKNOWN,
        UNRESOLVED,
        SILENT,
        /** With any HTTP status, and under any certificate. */
        ANSWERS
    }

    /** Of that run. A run that a reboot cut short has failed, and so has one whose reset is under way. */
    public enum Outcome {
        NONE,
        RUNNING,
        SUCCEEDED,
        FAILED
    }
}
