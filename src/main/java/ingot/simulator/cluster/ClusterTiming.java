package ingot.simulator.cluster;

import java.time.Duration;

/**
 * The speed of a simulated cluster.
 *
 * @param request how long a request takes, and how long a watch takes to show a change
 * @param step how long each phase of kubeadm and of a kubelet takes
 * @param grace how long a Node stays Ready after its kubelet has stopped, and how old the view of etcd may be
 * @param patience how long kubeadm keeps trying before it gives up
 */
public record ClusterTiming(Duration request, Duration step, Duration grace, Duration patience) {
    /** Roughly the speed of a real cluster. */
    public static final ClusterTiming REAL = new ClusterTiming(
            Duration.ofMillis(200), Duration.ofSeconds(4), Duration.ofSeconds(50), Duration.ofMinutes(4));

    public static final ClusterTiming QUICK = new ClusterTiming(
            Duration.ofMillis(10), Duration.ofMillis(100), Duration.ofSeconds(2), Duration.ofSeconds(20));
}
