package ingot.decide.cluster.kubeadm;

import ingot.decide.cluster.JoinStage;
import ingot.status.Finding;
import ingot.status.Reason;
import ingot.status.report.NodeReport;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Checks an installed system's own report for reasons not to run kubeadm on it. */
final class KubeadmPreflight {
    /** The clock may be off by this much, which is how far kubeadm backdates its certificates. */
    private static final Duration CLOCK_TOLERANCE = Duration.ofMinutes(5);

    private KubeadmPreflight() {}

    /** Returns what makes the machine unfit whatever the cluster's state, or null if it is fit. */
    static @Nullable Finding ofMachine(NodeReport report, @Nullable String version, Instant now) {
        if (report.settingUp())
            return new Finding(Reason.SET_UP_UNFINISHED, "The host's first-boot configuration is still running.");
        boolean usable = report.kubelet().installed() && report.kubelet().enabled() && report.kubeadm() != null;
        if (!usable && report.setUpError() != null)
            return new Finding(
                    Reason.SET_UP_FAILED,
                    "cloud-init failed, and left the host without a working kubelet or kubeadm: "
                            + report.setUpError());
        if (!report.kubelet().installed())
            return new Finding(Reason.KUBELET_MISSING, "The host has no kubelet service.");
        if (report.kubeadm() == null)
            return new Finding(Reason.KUBELET_MISSING, "The host has a kubelet, but no kubeadm.");
        if (!report.kubelet().enabled())
            return new Finding(Reason.KUBELET_DISABLED, "The host's kubelet is installed, but not enabled.");
        if (version != null && !version.equals(report.kubeadm())) {
            return new Finding(
                    Reason.KUBEADM_VERSION_DIFFERS,
                    "The host's kubeadm is %s, and the cluster is declared as %s."
                            .formatted(report.kubeadm(), version));
        }
        Duration ahead = Duration.between(now, report.clock());
        if (ahead.abs().compareTo(CLOCK_TOLERANCE) <= 0) return null;
        return new Finding(
                Reason.CLOCK_OFF,
                "The host's clock is about %s %s the daemon's."
                        .formatted(roughly(ahead.abs()), ahead.isNegative() ? "behind" : "ahead of"));
    }

    private static String roughly(Duration span) {
        long minutes = span.plusSeconds(30).toMinutes();
        if (minutes < 120) return minutes + " minutes";
        return minutes < 48 * 60 ? Math.round(minutes / 60.0) + " hours" : Math.round(minutes / 1440.0) + " days";
    }

    /**
     * Returns what is wrong with the endpoint as the host sees it, or null if nothing is. The endpoint should answer
     * once the cluster exists, and be silent before.
     */
    static @Nullable Finding ofEndpoint(NodeReport report, @Nullable String endpoint, boolean exists) {
        return switch (report.api()) {
            case UNKNOWN -> new Finding(Reason.JOINING, "The host has booted, and is being checked.");
            case UNRESOLVED -> JoinStage.unreachable(report, endpoint);
            case SILENT -> exists ? JoinStage.unreachable(report, endpoint) : null;
            case ANSWERS ->
                exists
                        ? null
                        : new Finding(
                                Reason.WAITING_FOR_CLUSTER,
                                "Something answers the host at " + endpoint
                                        + ", and the cluster is not known to exist yet.");
        };
    }
}
