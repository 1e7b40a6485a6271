package ingot.reconcile;

import static java.util.Objects.requireNonNullElse;

import ingot.fleet.Policy;
import ingot.status.Phase;
import ingot.status.host.BurnIn;
import ingot.status.host.HostRecord;
import ingot.status.host.Stage;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Counts the installs and the burn-ins under way, against {@code maxInstalling} and {@code maxBurningIn}. */
final class Slots {
    private final Set<String> installing = new HashSet<>();

    /** The rack of each host that is under the load of a burn-in. Hosts without a rack count as one rack. */
    private final Map<String, String> burning = new HashMap<>();

    void note(String name, HostRecord record) {
        release(name);
        // A joining host takes no install slot. Otherwise workers that wait for their cluster could leave no slot for
        // its control plane.
        if (record.phase() == Phase.PROVISIONING && record.stage() != Stage.JOIN && !record.burningIn())
            installing.add(name);
        if (isAt(record, BurnIn.Step.RUNNING)) burning.put(name, rack(record));
    }

    void release(String name) {
        installing.remove(name);
        burning.remove(name);
    }

    int installing() {
        return installing.size();
    }

    boolean mayInstall(String name, Policy policy) {
        return installing.size() - (installing.contains(name) ? 1 : 0) < policy.maxInstalling();
    }

    boolean mayBurnIn(HostRecord record, Policy policy) {
        return isAt(record, BurnIn.Step.WAITING)
                && Collections.frequency(burning.values(), rack(record)) < policy.maxBurningIn();
    }

    private static boolean isAt(HostRecord record, BurnIn.Step step) {
        return record.burnIn() != null && record.burnIn().step() == step;
    }

    private static String rack(HostRecord record) {
        return record.declared() == null
                ? ""
                : requireNonNullElse(record.declared().rack(), "");
    }
}
