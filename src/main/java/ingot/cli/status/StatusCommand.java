package ingot.cli.status;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import ingot.cli.BaseCommand;
import ingot.cli.Columns;
import ingot.cli.CommandError;
import ingot.cli.repo.CommitTimes;
import ingot.cli.repo.LocalFleet;
import ingot.daemon.HostFinder;
import ingot.decide.FleetSummary;
import ingot.fleet.Problem;
import ingot.status.CommitTrust;
import ingot.status.FleetStatus;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.Text;
import ingot.status.file.ReasonGroup;
import ingot.status.host.HostRecord;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ingot status} lists the hosts and clusters once, from a checkout or from the daemon. */
@Command(
        name = "status",
        description = "List the hosts and clusters, problems first, from a checkout or from the daemon.",
        sortOptions = false)
public final class StatusCommand extends BaseCommand {
    /** What {@code --json} prints. */
    record Report(
            String observedRevision,
            boolean behind,
            List<String> warnings,
            Map<String, Integer> counts,
            List<Problem> problems,
            @Nullable CommitTrust trust,
            FleetStatus.@Nullable Held held,
            List<HostRow> hosts,
            List<ClusterRow> clusters) {}

    @Parameters(
            index = "0",
            paramLabel = "DIR",
            arity = "0..1",
            description =
                    "The fleet's folder (default: the current one). A word that is no directory is taken as a HOST.")
    private @Nullable Path first;

    @Parameters(index = "1..*", paramLabel = "HOST", description = "Show only these hosts: names, MACs or addresses.")
    private List<String> hostArguments = new ArrayList<>();

    @Option(
            names = "--server",
            paramLabel = "URL",
            description = "Ask the daemon at this URL, instead of reading a folder.")
    private @Nullable String server;

    @Mixin
    private ServerFeed.Flags token = new ServerFeed.Flags();

    @Option(names = "--problems", description = "Show only what is excluded or has a problem.")
    private boolean onlyProblems;

    @Option(
            names = "--phase",
            split = ",",
            paramLabel = "PHASE",
            description = "Show only the hosts and clusters in these phases.")
    private List<String> phases = new ArrayList<>();

    @Option(
            names = "--reason",
            split = ",",
            paramLabel = "REASON",
            description = "Show only the hosts and clusters with these reasons.")
    private List<String> reasons = new ArrayList<>();

    @Option(names = "--rack", split = ",", paramLabel = "RACK", description = "Show only the hosts in these racks.")
    private List<String> racks = new ArrayList<>();

    @Option(names = "--host", split = ",", paramLabel = "NAME", description = "Show only the hosts with these names.")
    private List<String> names = new ArrayList<>();

    @Option(names = "--json", description = "Print one JSON object instead of text.")
    private boolean json;

    @Override
    public Integer call() {
        Path dir = first != null && namesAFolder(first) ? first : null;
        if (dir != null && server != null) throw CommandError.usage("Give a folder or --server, not both.");
        requireKnown("phase", phases, Phase.values());
        requireKnown("reason", reasons, Reason.values());
        Path folder = requireNonNullElse(dir, Path.of("."));
        LocalFleet checkout = server == null ? LocalFleet.read(folder) : null;
        StatusView all = checkout != null
                ? StatusView.of(checkout)
                : token.open(String.valueOf(server), null).read();
        var finder =
                new HostFinder(checkout == null ? Map.of() : checkout.desired().hosts(), all.hosts());
        if (first != null && dir == null)
            addHosts(finder, first.toString(), "'%s' is neither a directory nor the name, MAC or address of a host.");
        for (String host : hostArguments) addHosts(finder, host, "No host has the name, MAC or address '%s'.");

        List<HostRow> rows = all.hosts().entrySet().stream()
                .map(host -> HostRow.of(host.getKey(), host.getValue(), checkout))
                .filter(this::wanted)
                .sorted(Comparator.comparing((HostRow row) -> !row.amiss())
                        .thenComparingInt(row -> ReasonGroup.URGENCY.indexOf(row.phase())))
                .toList();
        List<ClusterRow> clusters = all.clusters().entrySet().stream()
                .map(cluster -> ClusterRow.of(cluster.getKey(), cluster.getValue()))
                .filter(this::wanted)
                .sorted(Comparator.comparing((ClusterRow row) -> !row.amiss())
                        .thenComparingInt(row -> ReasonGroup.URGENCY.indexOf(row.phase())))
                .toList();
        var report = new Report(
                all.status().observedRevision(),
                all.behind() != null,
                Stream.concat(
                                Stream.ofNullable(all.behind()),
                                Stream.ofNullable(checkout == null ? null : checkout.unpulled()))
                        .toList(),
                FleetSummary.counts(all.hosts().values()),
                // If the status is behind, the daemon's problems are about other files than those in the checkout.
                checkout != null && checkout.behind()
                        ? checkout.problems()
                        : all.status().problems(),
                all.status().trust(),
                all.status().held(),
                rows,
                clusters);
        String commit = checkout == null ? null : checkout.statusCommit();
        if (json) printJson(report);
        else print(report, all, commit == null ? null : CommitTimes.of(folder, commit));
        boolean fine = rows.stream().noneMatch(row -> StatusView.TROUBLE.contains(row.phase()))
                && clusters.stream().noneMatch(row -> StatusView.TROUBLE.contains(row.phase()))
                && all.status().refusals().isEmpty()
                && report.problems().stream().allMatch(Problem::warning);
        return fine ? FINE : PROBLEMS_FOUND;
    }

    /** No host's name contains a slash, so a mistyped path is reported as a path. */
    private static boolean namesAFolder(Path word) {
        return word.toString().contains("/") || Files.isDirectory(word);
    }

    /** Adds the hosts that a word stands for to those of {@code --host}. */
    private void addHosts(HostFinder finder, String word, String ifNone) {
        Set<String> found = finder.find(word);
        if (found.isEmpty()) throw CommandError.usage(ifNone.formatted(word));
        names.addAll(found);
    }

    private static void requireKnown(String what, List<String> given, Enum<?>[] known) {
        List<String> words = Stream.of(known).map(Object::toString).toList();
        for (String word : given) {
            if (!allows(words, word))
                throw CommandError.usage("'%s' is not a %s. Choose from: %s.".formatted(word, what, Text.names(words)));
        }
    }

    private boolean wanted(HostRow row) {
        return (!onlyProblems || row.amiss())
                && allows(phases, row.phase().toString())
                && allows(racks, row.rack())
                && allows(names, row.name())
                && (reasons.isEmpty() || row.reasons().anyMatch(reason -> allows(reasons, reason.toString())));
    }

    /** Returns whether the cluster passes the filters. A filter by rack or host leaves out every cluster. */
    private boolean wanted(ClusterRow row) {
        return racks.isEmpty()
                && names.isEmpty()
                && (!onlyProblems || row.amiss())
                && allows(phases, row.phase().toString())
                && (reasons.isEmpty() || row.reasons().anyMatch(reason -> allows(reasons, reason.toString())));
    }

    private static boolean allows(List<String> filter, @Nullable String value) {
        return filter.isEmpty() || filter.stream().anyMatch(word -> word.equalsIgnoreCase(value));
    }

    private void print(Report report, StatusView all, @Nullable Instant committed) {
        all.status().refusals().forEach(refusal -> out().println(Text.plain(refusal.sentences()) + "\n"));
        report.problems().forEach(problem -> out().println(Text.plain(problem.toString())));
        if (report.held() != null) out().println(ProblemPrinter.held(report.held()));
        if (!report.problems().isEmpty() || report.held() != null) out().println();

        SortedMap<String, HostRecord> listed = new TreeMap<>();
        for (HostRow row : report.hosts()) listed.put(row.name(), all.hosts().get(row.name()));
        Instant now = Instant.now();
        if (!listed.isEmpty()) HostRow.table(report.hosts(), now).forEach(out()::println);
        else if (!all.hosts().isEmpty()) out().println("No host matches.");
        for (ReasonGroup group : ReasonGroup.of(listed)) {
            out().println();
            ProblemPrinter.lines(group, listed, token.forSuggestions(server)).forEach(out()::println);
        }
        printClusters(report.clusters(), all);
        out().println();
        out().println(all.summary());
        // An old status is no sign of a dead daemon, so the reader is told why it may be old.
        if (committed != null)
            out().println("The daemon last committed this status at " + Ages.timeAndAge(committed, now)
                    + ". It commits only when something changes.");
        report.warnings().forEach(this::warn);
    }

    private void printClusters(List<ClusterRow> rows, StatusView all) {
        if (rows.isEmpty()) return;
        out().println();
        Columns.text(Stream.concat(Stream.of(ClusterRow.HEADINGS), rows.stream().map(ClusterRow::cells))
                        .toList())
                .forEach(out()::println);
        for (ClusterRow row : rows) {
            List<String> lines = ProblemPrinter.lines(
                    row.name(), requireNonNull(all.clusters().get(row.name())));
            if (!lines.isEmpty()) out().println();
            lines.forEach(out()::println);
        }
    }
}
