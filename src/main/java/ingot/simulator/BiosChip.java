package ingot.simulator;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * The BIOS attributes of a simulated machine. Staged changes take effect at the next boot. The class is thread-safe.
 */
public final class BiosChip {
    /** The version with which every machine starts. */
    public static final String VERSION = "1.4.2";

    private static final Map<String, Object> DEFAULTS = Map.of(
            "ProcTurboMode",
            "Enabled",
            "SriovEnable",
            false,
            "PowerOnDelay",
            0,
            "AssetTag",
            "",
            "SetupPassword",
            "simulated-bios-password");
    private static final Set<String> MODES = Set.of("Enabled", "Disabled");

    private Map<String, Object> current = DEFAULTS;
    private Map<String, Object> pending = Map.of();
    private int stagings;

    public synchronized Map<String, Object> current() {
        return current;
    }

    public synchronized Map<String, Object> pending() {
        return pending;
    }

    /** Returns how many requests to stage changes there have been, including refused requests. */
    public synchronized int stagings() {
        return stagings;
    }

    /**
     * Stages the changes, and returns true. If any change is invalid, such as a value of the wrong type, it stages
     * nothing and returns false.
     */
    public synchronized boolean stage(Map<String, Object> changes) {
        stagings++;
        boolean valid = changes.entrySet().stream().allMatch(change -> {
            Object was = current.get(change.getKey());
            return was != null
                    && was.getClass().isInstance(change.getValue())
                    && (!MODES.contains(was) || MODES.contains(change.getValue()));
        });
        if (valid) pending = with(pending, changes);
        return valid;
    }

    synchronized void boot(boolean locked) {
        if (!locked && !pending.isEmpty()) current = with(current, pending);
        pending = Map.of();
    }

    private static Map<String, Object> with(Map<String, Object> values, Map<String, Object> changes) {
        Map<String, Object> all = new HashMap<>(values);
        all.putAll(changes);
        return Map.copyOf(all);
    }
}
