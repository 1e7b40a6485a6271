package ingot.cli.decision;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import ingot.cli.BaseCommand;
import ingot.cli.Columns;
import ingot.cli.CommandError;
import ingot.cli.repo.LocalFleet;
import ingot.decide.discovery.KnownMachines;
import ingot.fleet.DesiredState;
import ingot.fleet.read.FleetReader;
import ingot.fleet.source.SourceFile;
import ingot.fleet.source.SourceFiles;
import ingot.git.Changes;
import ingot.status.Text;
import ingot.status.discovered.DiscoveredMachine;
import ingot.status.file.DiscoveredFiles;
import ingot.status.file.StatusFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ingot accept} turns discovered machines into Hosts, in one commit. */
@Command(
        name = "accept",
        description = "Commit Hosts for discovered machines. Without IDs or --all, list those machines.")
public final class AcceptCommand extends BaseCommand {
    @Parameters(paramLabel = "ID", arity = "0..*", description = "The machines' ids, as in status/discovered.")
    private List<String> ids = new ArrayList<>();

    @Option(names = "--all", description = "Every machine whose BMC took the login, or was named by its inspection.")
    private boolean all;

    @Mixin
    private NewHosts.Settings settings = new NewHosts.Settings();

    @Mixin
    private DecisionCommitter.Flags flags = new DecisionCommitter.Flags();

    @Override
    public Integer call() {
        try (DecisionCommitter committer = flags.open(out())) {
            SortedMap<String, DiscoveredMachine> waiting = waiting(committer.fleet);
            if (ids.isEmpty() && !all) {
                list(waiting);
                return FINE;
            }
            SortedMap<String, DiscoveredMachine> chosen = choose(waiting);
            List<NewHosts.NewHost> hosts = new NewHosts(committer.fleet, settings).of(chosen);
            Map<String, String> files =
                    hosts.stream().collect(Collectors.toMap(NewHosts.NewHost::path, NewHosts.NewHost::yaml));
            requireValid(committer, files);
            List<String> names = hosts.stream().map(NewHosts.NewHost::name).toList();
            committer.commitToWatchedBranch(new Changes(files, Set.of()), HostLists.message("Accept", names));
            print(
                    List.of("Host", "ID", "Address", "File"),
                    hosts.stream()
                            .map(host -> List.of(
                                    host.name(), host.id(), requireNonNullElse(host.address(), "-"), host.path())));
            waiting.keySet().removeAll(chosen.keySet());
            if (all) waiting.forEach((id, left) -> warn(id + " is left out. " + whyLeftOut(id, left)));
        }
        return FINE;
    }

    /** Leaves out a machine whose Host the daemon has yet to see. */
    private static SortedMap<String, DiscoveredMachine> waiting(LocalFleet fleet) {
        var known = new KnownMachines(fleet.desired(), fleet.records(), Map.of());
        SortedMap<String, DiscoveredMachine> waiting = DiscoveredFiles.listed(fleet.discovered());
        waiting.values().removeIf(known::has);
        return waiting;
    }

    private void list(SortedMap<String, DiscoveredMachine> waiting) {
        if (waiting.isEmpty()) out().println("No discovered machine waits to be accepted.");
        else
            print(
                    DiscoveredFiles.HEADINGS,
                    waiting.entrySet().stream()
                            .map(machine -> DiscoveredFiles.cells(machine.getKey(), machine.getValue())));
    }

    private void print(List<String> headings, Stream<List<String>> rows) {
        List<String> capitals =
                headings.stream().map(word -> word.toUpperCase(Locale.ROOT)).toList();
        Columns.text(Stream.concat(Stream.of(capitals), rows).toList()).forEach(out()::println);
    }

    private SortedMap<String, DiscoveredMachine> choose(SortedMap<String, DiscoveredMachine> waiting) {
        List<String> unknown =
                ids.stream().filter(id -> !waiting.containsKey(id)).toList();
        if (!unknown.isEmpty())
            throw CommandError.problem("No discovered machine that waits has the id " + Text.names(unknown)
                    + ", so nothing was changed. ingot accept lists those that do.");
        SortedMap<String, DiscoveredMachine> chosen = new TreeMap<>(waiting);
        chosen.entrySet()
                .removeIf(machine -> !ids.contains(machine.getKey())
                        && !(all && machine.getValue().complete() && !namesASharedBmc(machine.getValue(), waiting)));
        if (chosen.isEmpty())
            throw CommandError.problem(
                    waiting.isEmpty()
                            ? "No discovered machine waits to be accepted. Is discovery set in the Fleet, and pushed?"
                            : "No discovered machine is ready to be accepted. ingot accept says why.");
        return chosen;
    }

    /** Whether an inspected machine gave a BMC address that another has too, such as the one set at the factory. */
    private static boolean namesASharedBmc(DiscoveredMachine machine, Map<String, DiscoveredMachine> waiting) {
        if (machine.bmc() != null) return false;
        String host = requireNonNull(machine.bmcAddress()).host();
        return waiting.values().stream()
                        .flatMap(each -> Stream.ofNullable(each.bmcAddress()))
                        .filter(address -> address.host().equals(host))
                        .count()
                > 1;
    }

    private static String whyLeftOut(String id, DiscoveredMachine machine) {
        return machine.complete()
                ? "Another machine has the BMC address that it gave. To accept it, run: ingot accept " + id
                        + " --bmc ADDRESS"
                : machine.message() + " " + machine.remedy(id);
    }

    /** An error in a new Host could also freeze a host that runs, as two with one address do. */
    private static void requireValid(DecisionCommitter committer, Map<String, String> files) {
        SortedMap<String, SourceFile> sources = StatusFiles.sources(committer.head.files(), new TreeMap<>());
        files.forEach((path, text) -> {
            if (sources.put(path, SourceFiles.of(text.getBytes(UTF_8))) != null)
                throw CommandError.problem(path + " exists, so nothing was changed. Choose other names with --name.");
        });
        DesiredState after = FleetReader.read(sources, committer.head.around());
        after.invalidHosts().values().stream().findFirst().ifPresent(problem -> {
            throw CommandError.problem("Nothing was changed, because a Host would be invalid: " + problem);
        });
    }
}
