package ingot.cli;

import ingot.decide.Plan;
import ingot.git.Changes;
import ingot.status.Documents;
import ingot.status.Text;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "confirm", description = "Let the held steps of the plan go ahead, once, by a commit.")
final class ConfirmCommand extends Printing {
    private static final Pattern DIGEST = Pattern.compile("(?:sha256:)?([0-9a-f]{64})");

    @Parameters(paramLabel = "DIR", arity = "0..1", description = "The fleet's folder (default: the current one).")
    private Path dir = Path.of(".");

    @Option(
            names = "--digest",
            paramLabel = "DIGEST",
            description = "Confirm only if this is still the plan's digest (default: whatever is held now).")
    private @Nullable String digest;

    @Option(names = "--no-push", description = "Only commit: neither fetch nor push.")
    private boolean noPush;

    @Override
    public Integer call() {
        String named = digest == null ? null : canonical(digest);
        try (Clerk clerk = Clerk.open(dir, !noPush, out())) {
            Plan plan = clerk.fleet.plan();
            String fitting = fitting(clerk.fleet, plan, named);
            List<Plan.Step> held = plan.steps().stream().filter(Plan.Step::held).toList();
            out().println("Confirming " + fitting + ":");
            PlanReport.table(held).forEach(out()::println);
            String what = Text.names(held.stream()
                    .map(step -> Text.camel(step.action().name(), false) + " " + step.host())
                    .toList());
            clerk.fileWithSources(
                    new Changes(
                            Map.of(Documents.confirmationPath(fitting), Documents.confirmation(fitting, what)),
                            Set.of()),
                    "Confirm " + Text.count(held.size(), "held step") + "\n\n" + what + "\n");
        }
        return FINE;
    }

    private String fitting(FleetCopy committed, Plan plan, @Nullable String named) {
        if (committed.fleet() == null)
            throw Refusal.problem("There is no status here yet. Push, and confirm once the daemon asks for it.");
        if (!FleetCopy.read(dir).desired().digest().equals(committed.desired().digest()))
            throw Refusal.problem("The fleet's files have changes that are not committed. Commit or undo them first.");
        if (named != null && committed.desired().confirmations().contains(named))
            throw Refusal.problem("That digest has been confirmed already, and a confirmation works once.");
        String held = plan.confirmation();
        if (held == null) {
            throw Refusal.problem(
                    (named == null ? "Nothing" : "That digest no longer fits: nothing") + " waits for a confirmation.");
        }
        if (named != null && !named.equals(held))
            throw Refusal.problem("That digest no longer fits. Review what is held now with: ingot plan");
        return held;
    }

    private static String canonical(String given) {
        Matcher match = DIGEST.matcher(given.toLowerCase(Locale.ROOT));
        if (!match.matches())
            throw Refusal.usage("--digest takes sha256: and 64 hex digits, as ingot plan prints them.");
        return "sha256:" + match.group(1);
    }
}
