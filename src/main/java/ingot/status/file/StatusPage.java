package ingot.status.file;

import static java.util.Objects.requireNonNullElse;

import ingot.fleet.Problem;
import ingot.status.CommitTrust;
import ingot.status.Condition;
import ingot.status.FleetStatus;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.Text;
import ingot.status.cluster.ClusterRecord;
import ingot.status.host.DeclaredSpec;
import ingot.status.host.Disruption;
import ingot.status.host.HostRecord;
import ingot.status.host.Milestone;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes {@code status/README.md}, the page that people read on the forge. Hosts are grouped and long lists are cut, so
 * the page stays short for any size of fleet.
 */
public final class StatusPage {
    public static final String PATH = "status/README.md";
    private static final int ROWS_SHOWN = 50;
    private static final int HELD_SHOWN = 20;
    private static final int GROUPS_SHOWN = 100;
    private static final int MAINTENANCE_SHOWN = 20;
    private static final int READY_SHOWN = 100;
    private static final int SHORT_DIGEST = "sha256:".length() + 12;

    /** Matches the parts in which the same problem differs from host to host: quotations, and words with a digit. */
    private static final Pattern VALUE = Pattern.compile("\\B'[^']*+'|(?<!\\S)[^\\s\\d]*+\\d\\S*+");

    private StatusPage() {}

    public static String render(
            FleetStatus fleet, SortedMap<String, HostRecord> records, SortedMap<String, ClusterRecord> clusters) {
        StringBuilder page = new StringBuilder("# Fleet status\n\n");
        page.append(summary(fleet.counts()))
                .append(" Revision `")
                .append(fleet.observedRevision())
                .append("`.\n");
        refusals(fleet.refusals(), page);
        problems(fleet.problems(), page);
        held(fleet.held(), page);
        rolls(records, page);
        hostsToLookAt(shownNowhereElse(records), page);
        maintenance(Maintenance.of(records), page);
        clusters(clusters, page);
        stages(records.values(), page);
        readyHosts(records, page);
        return page.append("\nWritten by ingot, which undoes any edit. Each host's details are in [hosts](hosts).\n")
                .toString();
    }

    /** Returns a sentence such as "35 hosts: 20 Ready, 15 Excluded." */
    public static String summary(Map<String, Integer> counts) {
        String phases = Arrays.stream(Phase.values())
                .filter(phase -> counts.getOrDefault(phase.toString(), 0) > 0)
                .map(phase -> counts.get(phase.toString()) + " " + phase)
                .collect(Collectors.joining(", "));
        return Text.count(counts.getOrDefault("hosts", 0), "host") + (phases.isEmpty() ? "" : ": " + phases) + ".";
    }

    private static void refusals(List<CommitTrust.Refused> refusals, StringBuilder page) {
        if (refusals.isEmpty()) return;
        page.append("\n## Not trusted\n\n");
        for (CommitTrust.Refused each : refusals)
            page.append("- ")
                    .append(Text.markdown(each.message() + " " + each.remedy()))
                    .append('\n');
    }

    private static void problems(List<Problem> problems, StringBuilder page) {
        if (problems.isEmpty()) return;
        page.append("\n## Problems\n\n");
        // Similar problems are grouped. One mistake in a template is in every host's file, and must not crowd out the
        // other problems.
        Map<String, List<Problem>> kinds = problems.stream()
                .collect(Collectors.groupingBy(
                        problem -> problem.warning()
                                + VALUE.matcher(problem.message()).replaceAll(""),
                        LinkedHashMap::new,
                        Collectors.toList()));
        List<List<Problem>> groups = kinds.values().stream()
                .sorted(Comparator.comparing(alike -> alike.get(0).warning()))
                .limit(ROWS_SHOWN)
                .toList();
        int shown = 0;
        for (List<Problem> alike : groups) {
            List<Problem> listed = alike.subList(0, problems.size() > ROWS_SHOWN ? 1 : alike.size());
            for (Problem problem : listed) {
                page.append("- ").append(Text.markdown(problem.toString()));
                if (listed.size() < alike.size()) page.append(" (and " + (alike.size() - 1) + " more like it)");
                page.append('\n');
            }
            shown += listed.size();
        }
        if (shown < problems.size()) page.append("- More are in [fleet.yaml](fleet.yaml).\n");
    }

    private static void held(FleetStatus.@Nullable Held held, StringBuilder page) {
        if (held == null) return;
        page.append("\n## Waiting for a confirmation\n\n| Host | Step | What it harms |\n|---|---|---|\n");
        List<FleetStatus.HeldAction> gravestFirst = held.actions().stream()
                .sorted(Comparator.comparing(action -> !action.foreignData()))
                .toList();
        for (FleetStatus.HeldAction action : gravestFirst.subList(0, Math.min(HELD_SHOWN, gravestFirst.size()))) {
            row(page, action.host(), action.action(), requireNonNullElse(action.targets(), ""));
        }
        page.append("\nReview these with `ingot plan`, then run `ingot confirm HOST...`");
        // The digest for all steps is offered only if every step that it confirms is shown.
        if (gravestFirst.size() > HELD_SHOWN)
            page.append(". " + (gravestFirst.size() - HELD_SHOWN) + " more are in [fleet.yaml](fleet.yaml).\n");
        else page.append(", or for all of them `ingot confirm --digest " + held.digest() + "`.\n");
    }

    /**
     * Appends a row for each roll in progress. A roll covers the members of a cluster, or the hosts of a profile that
     * are in no cluster.
     */
    private static void rolls(SortedMap<String, HostRecord> records, StringBuilder page) {
        SortedMap<String, SortedMap<String, HostRecord>> groups = new TreeMap<>();
        records.forEach((name, record) -> {
            DeclaredSpec declared = record.declared();
            if (declared == null || !mayRoll(record)) return;
            String group =
                    declared.cluster() != null ? "cluster " + declared.cluster() : "profile " + declared.profile();
            groups.computeIfAbsent(group, key -> new TreeMap<>()).put(name, record);
        });
        groups.values()
                .removeIf(hosts ->
                        hosts.values().stream().noneMatch(record -> hasItsTurn(record) || awaitsItsTurn(record)));
        if (groups.isEmpty()) return;
        page.append("\n## Rolls\n\n| Hosts of | Up to date | Their turn | Waiting |\n|---|---|---|---|\n");
        groups.entrySet().stream().limit(ROWS_SHOWN).forEach(group -> {
            SortedMap<String, HostRecord> hosts = group.getValue();
            List<String> now = hosts.entrySet().stream()
                    .filter(host -> hasItsTurn(host.getValue()))
                    .map(Map.Entry::getKey)
                    .toList();
            long waiting =
                    hosts.values().stream().filter(StatusPage::awaitsItsTurn).count();
            long done = hosts.values().stream()
                    .filter(record -> record.phase() == Phase.READY
                            && !hasItsTurn(record)
                            && record.condition(Condition.UP_TO_DATE) == null)
                    .count();
            row(page, group.getKey(), done + " of " + hosts.size(), Text.names(now), String.valueOf(waiting));
        });
    }

    private static boolean mayRoll(HostRecord record) {
        return record.declared() != null
                && record.declared().profile() != null
                && record.reason() != Reason.NOT_DECLARED;
    }

    private static boolean hasItsTurn(HostRecord record) {
        return record.departure() != null
                && record.departure().purpose() != Disruption.Purpose.POWER_OFF
                && record.reason() != Reason.RESCUING;
    }

    private static boolean awaitsItsTurn(HostRecord record) {
        Condition outdated = record.condition(Condition.UP_TO_DATE);
        boolean never = record.reason() == Reason.SOLE_CONTROL_PLANE
                || (outdated != null && outdated.reason() == Reason.SOLE_CONTROL_PLANE);
        return record.has(HostRecord.Mark.ASKS_FOR_TURN) && !hasItsTurn(record) && !never;
    }

    /** Returns the groups of hosts that neither a roll's row nor the table of maintenance accounts for. */
    private static List<ReasonGroup> shownNowhereElse(SortedMap<String, HostRecord> records) {
        SortedMap<String, HostRecord> inNoRoll = new TreeMap<>(records);
        inNoRoll.values().removeIf(StatusPage::mayRoll);
        return Stream.concat(
                        ReasonGroup.of(records).stream().filter(group -> group.reason() != Reason.WAITING_FOR_TURN),
                        ReasonGroup.of(inNoRoll).stream().filter(group -> group.reason() == Reason.WAITING_FOR_TURN))
                .filter(group -> !Maintenance.REASONS.contains(group.reason()))
                .toList();
    }

    private static void maintenance(List<Maintenance> all, StringBuilder page) {
        if (all.isEmpty()) return;
        page.append("\n## Maintenance\n\n| Host | Work | Latest |\n|---|---|---|\n");
        all.stream()
                .limit(MAINTENANCE_SHOWN)
                .forEach(work -> row(page, work.host(), work.reason().toString(), work.message()));
        if (all.size() > MAINTENANCE_SHOWN)
            page.append("\n" + (all.size() - MAINTENANCE_SHOWN) + " more are in [hosts](hosts).\n");
    }

    private static void hostsToLookAt(List<ReasonGroup> groups, StringBuilder page) {
        if (groups.isEmpty()) return;
        page.append(
                "\n## Hosts to look at\n\n| Phase | Reason | Hosts | Seen on the first | What to do |\n|---|---|---|---|---|\n");
        for (ReasonGroup group : groups.subList(0, Math.min(GROUPS_SHOWN, groups.size()))) {
            row(
                    page,
                    group.phase().toString(),
                    group.reason().toString(),
                    Text.names(group.hosts()),
                    group.message(),
                    group.remedy());
        }
        if (groups.size() > GROUPS_SHOWN) page.append("\nMore are in [hosts](hosts).\n");
    }

    private static void clusters(SortedMap<String, ClusterRecord> clusters, StringBuilder page) {
        if (clusters.isEmpty()) return;
        page.append("\n## Clusters\n\n| Cluster | Nodes | Status | What to do |\n|---|---|---|---|\n");
        Comparator<ClusterRecord> urgency = Comparator.comparing(
                        (ClusterRecord each) -> ReasonGroup.URGENCY.indexOf(each.phase()))
                .thenComparing(each -> each.conditions().isEmpty());
        clusters.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(urgency))
                .limit(ROWS_SHOWN)
                .forEach(row -> {
                    String name = row.getKey();
                    ClusterRecord cluster = row.getValue();
                    String remedy = Stream.concat(
                                    Stream.ofNullable(cluster.remedy()),
                                    cluster.conditions().stream().map(Condition::remedy))
                            .findFirst()
                            .orElse("Get in with: ingot kubeconfig " + name);
                    ClusterRecord.Count nodes = cluster.counts().nodes();
                    row(page, name, nodes.done() + "/" + nodes.of(), String.join(" ", cluster.lines()), remedy);
                });
        if (clusters.size() > ROWS_SHOWN)
            page.append("\n" + (clusters.size() - ROWS_SHOWN) + " more are in [clusters](clusters).\n");
    }

    private static void stages(Collection<HostRecord> records, StringBuilder page) {
        page.append("\n## Stages\n\n| Stage | Hosts past it |\n|---|---|\n");
        for (Milestone milestone : Milestone.PAST_STAGES) {
            if (milestone == Milestone.JOINED && records.stream().allMatch(record -> record.membership() == null))
                continue;
            long past = records.stream()
                    .filter(record -> record.reason() != Reason.NOT_DECLARED
                            && record.progress().atLeast(milestone))
                    .count();
            page.append("| ").append(milestone.stage).append(" | ").append(past).append(" |\n");
        }
    }

    /** Lists the Ready hosts. Each cell comes from the host's record, so the table causes no commit of its own. */
    private static void readyHosts(SortedMap<String, HostRecord> records, StringBuilder page) {
        List<Map.Entry<String, HostRecord>> ready = records.entrySet().stream()
                .filter(host -> host.getValue().phase() == Phase.READY)
                .toList();
        if (ready.isEmpty()) return;
        page.append(
                "\n## Ready hosts\n\n| Host | Address | Profile | Installed image | Power |\n|---|---|---|---|---|\n");
        ready.stream().limit(READY_SHOWN).forEach(host -> {
            HostRecord record = host.getValue();
            DeclaredSpec declared = record.declared();
            String image = record.install() == null ? null : record.install().image();
            row(
                    page,
                    host.getKey(),
                    declared == null ? null : declared.address(),
                    declared == null ? null : declared.profile(),
                    image == null ? null : image.substring(0, Math.min(image.length(), SHORT_DIGEST)),
                    record.power().name().toLowerCase(Locale.ROOT));
        });
        if (ready.size() > READY_SHOWN)
            page.append("\n" + (ready.size() - READY_SHOWN) + " more are in [hosts](hosts).\n");
    }

    /** Appends a row of a table, with each cell escaped, and a dash for null. */
    static void row(StringBuilder page, @Nullable String... cells) {
        for (String cell : cells)
            page.append("| ").append(cell == null ? "-" : Text.markdown(cell)).append(' ');
        page.append("|\n");
    }
}
