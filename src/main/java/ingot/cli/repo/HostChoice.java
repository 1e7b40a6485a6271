package ingot.cli.repo;

import ingot.cli.CommandError;
import ingot.daemon.HostFinder;
import ingot.status.Text;
import ingot.status.host.HostRecord;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the one declared host that a person means by a name, a MAC or an address. */
public final class HostChoice {
    private HostChoice() {}

    public static String among(LocalFleet fleet, String given) {
        Map<String, HostRecord> records = new HashMap<>();
        fleet.declared().forEach(name -> records.put(name, fleet.recordOf(name)));
        List<String> found = List.copyOf(new HostFinder(fleet.desired().hosts(), records).find(given));
        if (found.isEmpty())
            throw CommandError.problem(
                    "No declared host has the name, MAC or address '" + given + "'. See ingot status.");
        if (found.size() > 1)
            throw CommandError.problem("'" + given + "' fits " + Text.names(found) + ". Name one of them.");
        return found.get(0);
    }
}
