package ingot.decide.cluster;

import ingot.fleet.Cluster;
import ingot.status.Reason;
import ingot.status.Text;
import ingot.status.cluster.ClusterView;
import ingot.status.cluster.ClusterView.Fact;
import ingot.status.cluster.ClusterView.Presence;
import ingot.status.cluster.ClusterView.Subject;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Evaluates a cluster's {@code readyWhen} conditions, which are called its readiness gates. */
final class ReadinessGates {
    /** The conditions that are worth showing while they are true, although no gate asks for them. */
    private static final List<String> ALARMS = List.of("Failing", "Degraded", "ReplicaFailure", "Stalled");

    private ReadinessGates() {}

    /**
     * Returns the wait for the first gate that is not met, or null if all are. An optional gate whose object is missing
     * does not block, so it passes once every other gate is met.
     */
    static @Nullable ClusterBlocker first(List<Cluster.ReadyWhen> gates, ClusterView view) {
        for (Cluster.ReadyWhen gate : gates) {
            Subject subject = view.gates().get(gate);
            if (subject == null) return waiting(ClusterBlocker.Kind.FIRST_ANSWER, "Looking up " + gate + ".");
            if (!isMet(gate, subject) && !waived(gate, subject))
                return waiting(ClusterBlocker.Kind.HEALTH, describe(gate, subject));
        }
        return null;
    }

    static int countMet(List<Cluster.ReadyWhen> gates, ClusterView view) {
        return (int) gates.stream()
                .filter(gate -> view.gates().get(gate) != null
                        && isMet(gate, view.gates().get(gate)))
                .count();
    }

    private static boolean isMet(Cluster.ReadyWhen gate, Subject subject) {
        return subject.presence() == Presence.FOUND
                && subject.conditions().stream()
                        .anyMatch(fact -> fact.type().equalsIgnoreCase(gate.condition())
                                && fact.status().equalsIgnoreCase(gate.status()));
    }

    private static boolean waived(Cluster.ReadyWhen gate, Subject subject) {
        return gate.optional() && subject.presence() == Presence.ABSENT;
    }

    private static String describe(Cluster.ReadyWhen gate, Subject subject) {
        StringBuilder text =
                new StringBuilder("Waiting for %s to have %s=%s.".formatted(gate, gate.condition(), gate.status()));
        if (subject.presence() != Presence.FOUND) return text + " " + subject.detail();
        List<Fact> shown = subject.conditions().stream()
                .filter(fact -> fact.type().equalsIgnoreCase(gate.condition())
                        || (ALARMS.contains(fact.type()) && fact.status().equals("True")))
                .toList();
        if (shown.isEmpty() && subject.conditions().isEmpty()) text.append(" The object has no conditions.");
        else if (shown.isEmpty())
            text.append(" The object has only ")
                    .append(Text.names(
                            subject.conditions().stream().map(Fact::type).toList()))
                    .append('.');
        for (Fact fact : shown) {
            text.append(' ').append(fact.type()).append('=').append(fact.status());
            text.append(fact.message().isEmpty() ? "." : ": " + fact.message());
        }
        return text.toString();
    }

    private static ClusterBlocker waiting(ClusterBlocker.Kind kind, String message) {
        return new ClusterBlocker(kind, Reason.WAITING_FOR_GATE, message);
    }
}
