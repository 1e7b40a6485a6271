package ingot.simulator.cluster;

import java.time.Duration;

/**
 * How fast a simulated cluster is.
 *
 * @param request how long a request takes, and a watch to show a change
 * @param step how long each phase of kubeadm and of a kubelet takes
 * @param grace how long a Node whose kubelet has stopped stays Ready, and how old the news of etcd may be
 * @param patience how long kubeadm goes on before it gives up
 */
public record ClusterTiming(Duration request, Duration step, Duration grace, Duration patience) {
    /** About as a real cluster is. */
    public static final ClusterTiming REAL = new ClusterTiming(
            Duration.ofMillis(200), Duration.ofSeconds(4), Duration.ofSeconds(50), Duration.ofMinutes(4));

    public static final ClusterTiming QUICK = new ClusterTiming(
            Duration.ofMillis(10), Duration.ofMillis(100), Duration.ofSeconds(2), Duration.ofSeconds(20));
}
