package ingot.cli;

import static java.util.Objects.requireNonNull;

import ingot.decide.Plan;
import ingot.decide.Plan.Step;
import ingot.git.Changes;
import ingot.status.Documents;
import ingot.status.Text;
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

@Command(name = "confirm", description = "Let held steps of the plan go ahead, once, by a commit.")
final class ConfirmCommand extends Printing {
    private static final Pattern DIGEST = Pattern.compile("(?:sha256:)?([0-9a-f]{64})");

    @Parameters(
            paramLabel = "HOST",
            description = "The hosts whose steps to confirm (default: all that destroy no foreign data)."
                    + " Without -C, the fleet's folder may come first.")
    private List<String> words = new ArrayList<>();

    @Option(names = "-C", paramLabel = "DIR", description = "The fleet's folder (default: the current one).")
    private @Nullable Path folder;

    @Option(
            names = "--digest",
            paramLabel = "DIGEST",
            description =
                    "Confirm the step that was shown with this digest, or all steps with the plan's. It may be repeated.")
    private List<String> digests = new ArrayList<>();

    @Option(names = "--no-push", description = "Only commit: neither fetch nor push.")
    private boolean noPush;

    @Override
    public Integer call() {
        List<String> given = digests.stream().map(ConfirmCommand::canonical).toList();
        boolean folderFirst = folder == null && !words.isEmpty() && namesAFolder(words.get(0));
        Path dir = folderFirst ? Path.of(words.get(0)) : folder == null ? Path.of(".") : folder;

        try (Clerk clerk = Clerk.open(dir, !noPush, out())) {
            requireCommitted(clerk.fleet, dir);
            List<String> hosts = words.stream()
                    .skip(folderFirst ? 1 : 0)
                    .map(word -> HostChoice.among(clerk.fleet, word))
                    .toList();
            Plan plan = clerk.fleet.plan();
            List<Step> held = plan.steps().stream().filter(Step::held).toList();
            given.forEach(digest -> requireFit(digest, clerk.fleet, plan, held));
            hosts.forEach(host -> requireHeld(host, held));
            if (held.isEmpty()) throw Refusal.problem("Nothing waits for a confirmation.");

            boolean bare = given.isEmpty() && hosts.isEmpty();
            List<Step> chosen = held.stream()
                    .filter(step -> bare
                            ? !step.foreignData()
                            : hosts.contains(step.host())
                                    || given.stream().anyMatch(digest -> confirms(digest, plan, step)))
                    .toList();
            if (!chosen.isEmpty()) commit(clerk, chosen);
            List<Step> left =
                    held.stream().filter(step -> bare && step.foreignData()).toList();
            if (left.isEmpty()) return FINE;
            out().println("Still held, since these destroy data that ingot did not write:");
            PlanReport.table(left).forEach(out()::println);
            out().println("To let one go ahead, name its host: ingot confirm "
                    + left.get(0).host());
            return chosen.isEmpty() ? PROBLEMS_FOUND : FINE;
        }
    }

    /** No host's name has a slash, so a mistyped path is reported as one. */
    private static boolean namesAFolder(String word) {
        return word.contains("/") || Files.isDirectory(Path.of(word));
    }

    private void commit(Clerk clerk, List<Step> steps) {
        out().println("Confirming:");
        PlanReport.table(steps).forEach(out()::println);
        // Each step gets its own digest, so that a hold which arises meanwhile outdates none of them.
        Map<String, String> files = steps.stream()
                .collect(Collectors.toMap(
                        step -> Documents.confirmationPath(requireNonNull(step.confirmation())),
                        step -> Documents.confirmation(
                                requireNonNull(step.confirmation()), Text.plain(what(step) + ": " + step.why()))));
        String summary = Text.names(steps.stream().map(ConfirmCommand::what).toList());
        clerk.fileWithSources(
                new Changes(files, Set.of()),
                "Confirm " + Text.count(steps.size(), "held step") + "\n\n" + summary + "\n");
    }

    private static String what(Step step) {
        return Text.camel(step.action().name(), false) + " " + step.host();
    }

    private static boolean confirms(String digest, Plan plan, Step step) {
        return digest.equals(step.confirmation()) || digest.equals(plan.confirmation());
    }

    private static void requireCommitted(FleetCopy committed, Path dir) {
        if (committed.fleet() == null)
            throw Refusal.problem("There is no status here yet. Push, and confirm once the daemon asks for it.");
        if (!FleetCopy.read(dir).desired().digest().equals(committed.desired().digest()))
            throw Refusal.problem("The fleet's files have changes that are not committed. Commit or undo them first.");
    }

    private static void requireFit(String digest, FleetCopy fleet, Plan plan, List<Step> held) {
        if (fleet.desired().confirmations().contains(digest))
            throw Refusal.problem("That digest has been confirmed already, and a confirmation works once.");
        if (held.isEmpty()) throw Refusal.problem("That digest no longer fits: nothing waits for a confirmation.");
        if (held.stream().noneMatch(step -> confirms(digest, plan, step)))
            throw Refusal.problem("That digest no longer fits. Review what is held now with: ingot plan");
    }

    private static void requireHeld(String host, List<Step> held) {
        if (held.stream().noneMatch(step -> step.host().equals(host)))
            throw Refusal.problem(host + " waits for no confirmation. See what is held with: ingot plan");
    }

    private static String canonical(String given) {
        Matcher match = DIGEST.matcher(given.toLowerCase(Locale.ROOT));
        if (!match.matches())
            throw Refusal.usage("--digest takes sha256: and 64 hex digits, as ingot plan prints them.");
        return "sha256:" + match.group(1);
    }
}
