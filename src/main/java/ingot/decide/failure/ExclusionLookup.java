package ingot.decide.failure;

import ingot.fleet.DesiredState;
import ingot.fleet.Exclusion;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the exclusion that applies to a host. */
public final class ExclusionLookup {
    private ExclusionLookup() {}

    /**
     * Returns the host's exclusion in the repository, or null if it has none. An exclusion under a former name counts,
     * so that a rename readmits nothing.
     */
    public static @Nullable Exclusion filed(DesiredState desired, String name, List<String> formerNames) {
        Exclusion own = desired.exclusions().get(name);
        if (own != null) return own;
        for (String former : formerNames) {
            if (desired.exclusions().containsKey(former) && !desired.hosts().containsKey(former))
                return desired.exclusions().get(former);
        }
        return null;
    }
}
