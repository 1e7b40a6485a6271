package ingot.reconcile.discovery;

import ingot.reconcile.Futures;
import ingot.reconcile.Ports;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Resolves the names of declared BMCs, so that a scan can tell those BMCs by their addresses. */
final class BmcNames {
    private static final Duration LIFE = Duration.ofMinutes(10);

    private final Ports ports;
    private final Runnable onComplete;
    private final Map<String, Instant> askedAt = new HashMap<>();
    private final Map<String, List<String>> addresses = new HashMap<>();

    BmcNames(Ports ports, Runnable onComplete) {
        this.ports = ports;
        this.onComplete = onComplete;
    }

    void follow(Set<String> names) {
        askedAt.keySet().retainAll(names);
        addresses.keySet().retainAll(names);
        Instant now = ports.loop().now();
        for (String name : names) {
            Instant last = askedAt.get(name);
            if (last != null && now.isBefore(last.plus(LIFE))) continue;
            askedAt.put(name, now);
            Futures.onLoop(ports.loop(), ports.resolver().addresses(name), (found, error) -> {
                if (!askedAt.containsKey(name)) return;
                boolean first = !addresses.containsKey(name);
                if (error == null) addresses.put(name, found);
                else addresses.putIfAbsent(name, List.of());
                if (first && complete()) onComplete.run();
            });
        }
    }

    /** Whether every name has had its answer. */
    boolean complete() {
        return addresses.size() == askedAt.size();
    }

    Map<String, List<String>> addresses() {
        return addresses;
    }
}
