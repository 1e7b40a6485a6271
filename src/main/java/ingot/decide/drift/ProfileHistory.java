package ingot.decide.drift;

import ingot.fleet.Profile;
import ingot.status.host.HostRecord;
import ingot.status.host.InstallInputs;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The earlier contents of each profile, collected from its hosts' installs. With this history, even a host that was
 * added later can tell a revert from a new change.
 */
public final class ProfileHistory {
    public static final ProfileHistory NONE = new ProfileHistory(Map.of());
    private static final int REMEMBERED = 16;

    private final Map<String, Set<String>> byProfile;

    private ProfileHistory(Map<String, Set<String>> byProfile) {
        this.byProfile = byProfile;
    }

    public static ProfileHistory of(Collection<HostRecord> records) {
        Map<String, Set<String>> byProfile = new HashMap<>();
        for (HostRecord record : records) {
            String profile =
                    record.declared() == null ? null : record.declared().profile();
            InstallInputs inputs =
                    record.install() == null ? null : record.install().recipe();
            if (profile != null && inputs != null)
                byProfile
                        .computeIfAbsent(profile, name -> new LinkedHashSet<>())
                        .addAll(inputs.profiles());
        }
        return new ProfileHistory(byProfile);
    }

    /** Returns the history to store with an install from that profile, ending with the profile's present content. */
    List<String> through(Profile profile) {
        String own = InputDigests.ofProfile(profile);
        List<String> all = new ArrayList<>(byProfile.getOrDefault(profile.name(), Set.of()));
        all.remove(own);
        all.add(own);
        return List.copyOf(all.subList(Math.max(0, all.size() - REMEMBERED), all.size()));
    }

    /** Whether the profile has gone back to a content that it had before that install. */
    static boolean precedes(Profile profile, InstallInputs inputs) {
        int index = inputs.profiles().indexOf(InputDigests.ofProfile(profile));
        return index >= 0 && index < inputs.profiles().size() - 1;
    }
}
