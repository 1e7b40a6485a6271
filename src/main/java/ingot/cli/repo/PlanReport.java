package ingot.cli.repo;

import static java.util.Objects.requireNonNullElse;

import ingot.cli.Columns;
import ingot.decide.cluster.ClusterKinds;
import ingot.decide.plan.Plan;
import ingot.decide.plan.Plan.Step;
import ingot.fleet.Discovery;
import ingot.fleet.Problem;
import ingot.status.Finding;
import ingot.status.Text;
import ingot.status.file.ClusterFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A plan as people read it, and as {@code --json} prints it.
 *
 * @param wipes how many steps will or may destroy data
 */
public record PlanReport(
        boolean valid,
        List<Step> steps,
        int wipes,
        int unchanged,
        @Nullable String confirmation,
        boolean mayNeedConfirmation,
        List<Problem> problems,
        List<String> notes) {

    static PlanReport of(LocalFleet checkout) {
        Plan plan = checkout.plan();
        List<String> notes = new ArrayList<>();
        if (checkout.fleet() == null) {
            notes.add("There is no status here, so every host is taken as new."
                    + " If a daemon runs, pull, and fetch its status branch if it has one.");
        }
        if (checkout.unpulled() != null) notes.add(checkout.unpulled());
        if (plan.mayNeedConfirmation())
            notes.add("If enough of the hosts that ingot has not seen are running, it will ask for a confirmation.");
        checkout.desired().clusters().forEach((name, cluster) -> {
            ClusterFile.Found status = checkout.clusters().get(name);
            Finding late = status == null
                    ? null
                    : ClusterKinds.of(cluster)
                            .editsWithoutEffect(cluster, status.file().record());
            if (late != null) notes.add("Warning: " + late.message());
        });
        Discovery discovery = checkout.desired().discovery();
        for (Discovery.BmcRange range : discovery.bmcs())
            notes.add("Discovery logs in to the undeclared BMCs at %s with the secret '%s'."
                    .formatted(range.range(), range.first().credentials()));
        if (discovery.networkBoot())
            notes.add(
                    "Discovery starts the installer, only to look, on each unknown machine that boots from the network.");
        if (!plan.unprotected().isEmpty()) {
            notes.add(
                    "Warning: these hosts are given user data or cluster credentials, and have no address, so any caller that"
                            + " knows their MAC can be taken for them: " + Text.names(plan.unprotected()) + ".");
        }
        return new PlanReport(
                checkout.problems().stream().allMatch(Problem::warning),
                plan.steps(),
                (int) plan.steps().stream().filter(Step::destroysData).count(),
                plan.unchanged(),
                plan.confirmation(),
                plan.mayNeedConfirmation(),
                checkout.problems(),
                notes);
    }

    List<String> text() {
        List<String> lines = new ArrayList<>();
        problems.forEach(problem -> lines.add(Text.plain(problem.toString())));
        if (!problems.isEmpty()) lines.add("");
        if (!steps.isEmpty()) {
            lines.addAll(table(steps));
            lines.add("");
        }
        lines.add(summary());
        notes.forEach(note -> lines.add(Text.plain(note)));
        lines.addAll(howToConfirm(""));
        return lines;
    }

    List<String> markdown() {
        List<String> lines = new ArrayList<>(List.of("### ingot plan", "", summary()));
        if (wipes > 0) lines.addAll(List.of("", "**This can destroy data on " + Text.count(wipes, "host") + ".**"));
        int flashed = hostsTo(Plan.Verb.FLASH);
        if (flashed > 0)
            lines.addAll(List.of("", "**This can flash firmware on " + Text.count(flashed, "host") + ".**"));
        if (!problems.isEmpty()) lines.add("");
        problems.forEach(problem -> lines.add("- " + Text.markdown(problem.toString())));
        if (!steps.isEmpty()) lines.addAll(List.of("", "| Action | Host | Disk | Why |", "|---|---|---|---|"));
        steps.forEach(step -> lines.add(Columns.markdownRow(cells(step))));
        notes.forEach(note -> lines.addAll(List.of("", Text.markdown(note))));
        howToConfirm("`").forEach(line -> lines.addAll(List.of("", line)));
        return lines;
    }

    /** Returns the lines that say how to confirm the held steps, with {@code quote} around each command. */
    private List<String> howToConfirm(String quote) {
        if (confirmation == null) return List.of();
        List<Step> held = steps.stream().filter(Step::held).toList();
        String confirm = quote + "ingot confirm ";
        String byDigest = confirm + "--digest " + confirmation + quote;
        return held.size() == 1
                ? List.of(
                        "To let the held step go ahead: " + byDigest,
                        "Or name the host: " + confirm + held.get(0).host() + quote)
                : List.of(
                        "To let the held steps go ahead: " + byDigest,
                        "To let only some go ahead: " + confirm + "HOST..." + quote);
    }

    public static List<String> table(List<Step> steps) {
        return Columns.text(Stream.concat(
                        Stream.of(List.of("ACTION", "HOST", "DISK", "WHY")),
                        steps.stream().map(PlanReport::cells))
                .toList());
    }

    private static List<String> cells(Step step) {
        String verb = verb(step.action());
        String action = step.destroysData() ? verb.toUpperCase(Locale.ROOT) : verb;
        return List.of(
                step.certainty().name().toLowerCase(Locale.ROOT) + " " + action + (step.held() ? " (held)" : ""),
                step.host(),
                requireNonNullElse(step.disk(), "-"),
                step.why());
    }

    private static String verb(Plan.Verb action) {
        return action.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    /** Counts hosts and not steps, since one host may have a flash for each of its parts. */
    private int hostsTo(Plan.Verb action) {
        return (int) steps.stream()
                .filter(step -> step.action() == action)
                .map(Step::host)
                .distinct()
                .count();
    }

    private String summary() {
        String rest = Text.count(unchanged, "host") + " unchanged." + (valid ? "" : " The repository has problems.");
        if (steps.isEmpty()) return "Nothing to do; " + rest;
        return steps.stream()
                .map(Step::action)
                .distinct()
                .map(action -> hostsTo(action) + " to " + verb(action))
                .collect(Collectors.joining(", ", "Plan: ", "; " + rest));
    }
}
