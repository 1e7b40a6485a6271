package ingot.cli.repo;

import ingot.cli.CommandError;
import ingot.daemon.HostFinder;
import ingot.fleet.Host;
import ingot.status.Text;
import ingot.status.host.DeclaredSpec;
import ingot.status.host.HostRecord;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * The arguments by which a person chooses hosts: names, MACs or addresses, {@code --rack} and {@code --all}. A named
 * host is always chosen, so that the command can say why it does not apply. A rack or the fleet gives only the hosts to
 * which the command applies.
 */
public final class HostChoice {
    @Parameters(paramLabel = "HOST", arity = "0..*", description = "The hosts' names, MACs or addresses.")
    private List<String> words = new ArrayList<>();

    @Option(
            names = "--rack",
            paramLabel = "RACK",
            description = "Every host of this rack to which the command applies. May be repeated.")
    private List<String> racks = new ArrayList<>();

    @Option(names = "--all", description = "Every host to which the command applies.")
    private boolean all;

    /**
     * The chosen hosts.
     *
     * @param hosts all of them, sorted
     * @param named those that the person named one by one
     * @param unplaced the frozen hosts that {@code --rack} left out because their rack is not known
     */
    public record Chosen(List<String> hosts, Set<String> named, List<String> unplaced) {}

    /** Refuses a command line that chooses nothing. Commands call this before they fetch. */
    public void require() {
        if (words.isEmpty() && racks.isEmpty() && !all)
            throw CommandError.usage("Either name the hosts, or give --rack or --all.");
        if (all && !racks.isEmpty()) throw CommandError.usage("Give --rack or --all, not both.");
    }

    public boolean all() {
        return all;
    }

    /** Chooses among the declared hosts. */
    public Chosen declared(LocalFleet fleet, Predicate<String> applies) {
        return choose(fleet, fleet.declared(), "declared host", applies);
    }

    /** Chooses among the names that have a Host, a record or an exclusion. */
    public Chosen known(LocalFleet fleet, Predicate<String> applies) {
        SortedSet<String> known = fleet.declared();
        known.addAll(fleet.records().keySet());
        known.addAll(fleet.desired().exclusions().keySet());
        return choose(fleet, known, "host, record or exclusion", applies);
    }

    /** Returns the one declared host that has this name, MAC or address. */
    public static String among(LocalFleet fleet, String given) {
        return find(fleet, fleet.declared(), "declared host", List.of(given)).first();
    }

    private Chosen choose(LocalFleet fleet, SortedSet<String> known, String noun, Predicate<String> applies) {
        SortedSet<String> named = find(fleet, known, noun, words);
        SortedSet<String> knownRacks = known.stream()
                .flatMap(name -> Stream.ofNullable(rackOf(fleet, name)))
                .collect(Collectors.toCollection(TreeSet::new));
        List<String> wrong =
                racks.stream().filter(rack -> !knownRacks.contains(rack)).toList();
        if (!wrong.isEmpty()) {
            throw CommandError.problem("No host is in the rack %s. %s"
                    .formatted(
                            quoted(wrong),
                            knownRacks.isEmpty()
                                    ? "No Host sets rack."
                                    : "The racks are " + Text.names(List.copyOf(knownRacks)) + "."));
        }
        Set<String> hosts = new TreeSet<>(named);
        known.stream()
                .filter(name -> (all || racks.contains(rackOf(fleet, name))) && applies.test(name))
                .forEach(hosts::add);
        List<String> unplaced = fleet.desired().invalidHosts().keySet().stream()
                .filter(name -> !racks.isEmpty()
                        && fleet.recordOf(name).declared() == null
                        && !named.contains(name)
                        && applies.test(name))
                .toList();
        return new Chosen(List.copyOf(hosts), named, unplaced);
    }

    private static SortedSet<String> find(LocalFleet fleet, Set<String> known, String noun, List<String> words) {
        Map<String, HostRecord> records = new HashMap<>();
        known.forEach(name -> records.put(name, fleet.recordOf(name)));
        var finder = new HostFinder(fleet.desired().hosts(), records);
        SortedSet<String> names = new TreeSet<>();
        List<String> unknown = new ArrayList<>();
        for (String word : words) {
            List<String> found = List.copyOf(finder.find(word));
            if (found.size() > 1)
                throw CommandError.problem("'" + word + "' fits " + Text.names(found) + ". Name one of them.");
            if (found.isEmpty()) unknown.add(word);
            names.addAll(found);
        }
        if (unknown.isEmpty()) return names;
        throw CommandError.problem("No %s has the name, MAC or address %s, so nothing was changed. See ingot status."
                .formatted(noun, quoted(unknown)));
    }

    /** A frozen or removed host is in the rack that its document named when it was last valid. */
    private static @Nullable String rackOf(LocalFleet fleet, String name) {
        Host host = fleet.desired().hosts().get(name);
        DeclaredSpec last = fleet.recordOf(name).declared();
        return host != null ? host.rack() : last == null ? null : last.rack();
    }

    private static String quoted(Collection<String> words) {
        return words.stream().map(word -> "'" + word + "'").collect(Collectors.joining(" or "));
    }
}
