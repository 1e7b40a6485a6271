package ingot.cli.decision;

import static java.util.Objects.requireNonNull;

import ingot.cli.BaseCommand;
import ingot.cli.CommandError;
import ingot.cli.repo.HostChoice;
import ingot.cli.repo.LocalFleet;
import ingot.cli.repo.PlanReport;
import ingot.decide.plan.Plan;
import ingot.decide.plan.Plan.Step;
import ingot.git.Changes;
import ingot.status.Text;
import ingot.status.file.DecisionFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ingot confirm} commits a confirmation for each held step that the person chooses. */
@Command(name = "confirm", description = "Commit a confirmation that lets held steps of the plan go ahead, once.")
public final class ConfirmCommand extends BaseCommand {
    private static final Pattern DIGEST = Pattern.compile("(?:sha256:)?([0-9a-f]{64})");

    @Parameters(
            paramLabel = "HOST",
            description = "The hosts whose steps to confirm (default: all that neither destroy foreign data nor flash"
                    + " firmware). Without -C, the fleet's folder may come first.")
    private List<String> words = new ArrayList<>();

    @Option(names = "-C", paramLabel = "DIR", description = "The fleet's folder (default: the current one).")
    private @Nullable Path folder;

    @Option(
            names = "--digest",
            paramLabel = "DIGEST",
            description = "Confirm the step that was shown with this digest, or all steps if it is the"
                    + " plan's digest. May be repeated.")
    private List<String> digests = new ArrayList<>();

    @Option(names = "--no-push", description = "Only commit: neither fetch nor push.")
    private boolean noPush;

    @Override
    public Integer call() {
        List<String> given = digests.stream().map(ConfirmCommand::canonical).toList();
        boolean folderFirst = folder == null && !words.isEmpty() && namesAFolder(words.get(0));
        Path dir = folderFirst ? Path.of(words.get(0)) : folder == null ? Path.of(".") : folder;

        try (DecisionCommitter committer = DecisionCommitter.open(dir, !noPush, out())) {
            requireCommitted(committer.fleet, dir);
            List<String> hosts = words.stream()
                    .skip(folderFirst ? 1 : 0)
                    .map(word -> HostChoice.among(committer.fleet, word))
                    .toList();
            Plan plan = committer.fleet.plan();
            List<Step> held = plan.steps().stream().filter(Step::held).toList();
            given.forEach(digest -> requireCurrent(digest, committer.fleet, plan, held));
            hosts.forEach(host -> requireHeld(host, held));
            if (held.isEmpty()) throw CommandError.problem("Nothing waits for a confirmation.");

            boolean bare = given.isEmpty() && hosts.isEmpty();
            List<Step> chosen = held.stream()
                    .filter(step -> bare
                            ? !step.foreignData()
                            : hosts.contains(step.host())
                                    || given.stream().anyMatch(digest -> confirms(digest, plan, step)))
                    .toList();
            if (!chosen.isEmpty()) commit(committer, chosen);
            List<Step> left =
                    held.stream().filter(step -> bare && step.foreignData()).toList();
            if (left.isEmpty()) return FINE;
            out().println("Still held, since these " + harms(left) + ":");
            PlanReport.table(left).forEach(out()::println);
            out().println("To let one go ahead, name its host: ingot confirm "
                    + left.get(0).host());
            return chosen.isEmpty() ? PROBLEMS_FOUND : FINE;
        }
    }

    /** Says what the steps do that a bare confirmation does not cover. */
    static String harms(List<Step> steps) {
        return steps.stream()
                .map(step ->
                        step.action() == Plan.Verb.FLASH ? "flash firmware" : "destroy data that ingot did not write")
                .distinct()
                .collect(Collectors.joining(", or "));
    }

    /** No host's name contains a slash, so a mistyped path is reported as a path. */
    private static boolean namesAFolder(String word) {
        return word.contains("/") || Files.isDirectory(Path.of(word));
    }

    private void commit(DecisionCommitter committer, List<Step> steps) {
        out().println("Confirming:");
        PlanReport.table(steps).forEach(out()::println);
        // Each step is confirmed by its own digest. The digest of the whole plan would become outdated if another step
        // were held before the daemon reads this commit.
        Map<String, String> files = steps.stream()
                .collect(Collectors.toMap(
                        step -> DecisionFiles.confirmationPath(requireNonNull(step.confirmation())),
                        step -> DecisionFiles.confirmation(
                                requireNonNull(step.confirmation()), Text.plain(what(step) + ": " + step.why()))));
        String summary = Text.names(steps.stream().map(ConfirmCommand::what).toList());
        committer.commitToWatchedBranch(new Changes(files, Set.of()), subject(steps) + "\n\n" + summary + "\n");
    }

    /** Returns the commit's subject, which names the hosts unless there are too many for one line. */
    private static String subject(List<Step> steps) {
        List<String> hosts = steps.stream().map(Step::host).toList();
        return "Confirm the held %s of %s"
                .formatted(
                        hosts.size() == 1 ? "step" : "steps",
                        hosts.size() <= 3 ? Text.names(hosts) : Text.count(hosts.size(), "host"));
    }

    private static String what(Step step) {
        return Text.camel(step.action().name(), false) + " " + step.host();
    }

    private static boolean confirms(String digest, Plan plan, Step step) {
        return digest.equals(step.confirmation()) || digest.equals(plan.confirmation());
    }

    private static void requireCommitted(LocalFleet committed, Path dir) {
        if (committed.fleet() == null)
            throw CommandError.problem("There is no status here yet. Push, and confirm once the daemon asks for it.");
        if (!LocalFleet.read(dir).desired().digest().equals(committed.desired().digest()))
            throw CommandError.problem(
                    "The fleet's files have changes that are not committed. Commit or undo them first.");
    }

    private static void requireCurrent(String digest, LocalFleet fleet, Plan plan, List<Step> held) {
        if (fleet.desired().confirmations().contains(digest))
            throw CommandError.problem("That digest has been confirmed already, and a confirmation works once.");
        if (held.isEmpty()) throw CommandError.problem("That digest no longer fits: nothing waits for a confirmation.");
        if (held.stream().noneMatch(step -> confirms(digest, plan, step)))
            throw CommandError.problem("That digest no longer fits. Review what is held now with: ingot plan");
    }

    private static void requireHeld(String host, List<Step> held) {
        if (held.stream().noneMatch(step -> step.host().equals(host)))
            throw CommandError.problem(host + " waits for no confirmation. See what is held with: ingot plan");
    }

    private static String canonical(String given) {
        Matcher match = DIGEST.matcher(given.toLowerCase(Locale.ROOT));
        if (!match.matches())
            throw CommandError.usage("--digest takes sha256: and 64 hex digits, as ingot plan prints them.");
        return "sha256:" + match.group(1);
    }
}
