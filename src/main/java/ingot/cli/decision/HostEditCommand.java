package ingot.cli.decision;

import static java.util.Objects.requireNonNull;

import ingot.cli.CommandError;
import ingot.cli.repo.DocumentEdit;
import ingot.cli.repo.HostChoice;
import ingot.cli.repo.HostFileEdits;
import ingot.cli.repo.LocalFleet;
import ingot.cli.repo.PlanReport;
import ingot.decide.plan.Plan.Step;
import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.fleet.syntax.Type.Choice;
import ingot.git.Changes;
import ingot.status.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The base of the commands that change one field in the documents of Hosts, in one commit. A named host that can't be
 * changed stops the whole command, and one that only a flag chose is skipped.
 */
abstract class HostEditCommand extends DecisionCommand {
    /** A document after its edit, and the value that the field must have when the fleet is read back. */
    record Edited(DocumentEdit document, String value) {}

    private final String field;

    HostEditCommand(String field) {
        this.field = field;
    }

    /** Returns the words that begin the commit's subject, which the hosts' names follow. */
    abstract String subject();

    /** Returns the field's value in the host, as a document spells it. */
    abstract String valueOf(Host host);

    /** Returns why the change would not do what the person expects, as a clause that can follow "as"; or null. */
    abstract @Nullable String obstacle(LocalFleet fleet, Host host);

    /** Returns a clause that says that the host's document asks for this already, or null if it does not. */
    abstract @Nullable String pending(LocalFleet fleet, Host host);

    abstract Edited edit(LocalFleet fleet, Host host, DocumentEdit document);

    /** Returns whether {@code --rack} and {@code --all} choose this host. */
    boolean covers(Host host) {
        return true;
    }

    /** Has the last word before the commit. The steps are what the plan shows for the edited hosts. */
    void review(LocalFleet fleet, HostChoice.Chosen edited, List<Step> steps) {}

    @Override
    final void decide(DecisionCommitter committer) {
        LocalFleet fleet = committer.fleet;
        Map<String, Host> valid = fleet.desired().hosts();
        HostChoice.Chosen chosen =
                choice.declared(fleet, name -> !valid.containsKey(name) || covers(requireNonNull(valid.get(name))));
        chosen.unplaced().forEach(name -> say(name, "skipped, as the host is frozen and its rack is not known."));
        fleet.desired()
                .brokenFiles()
                .values()
                .forEach(problem -> warn("A document can't be read, so its host may be left out: " + problem));
        var edits = new HostFileEdits(committer.head.files());
        SortedMap<String, String> values = new TreeMap<>();
        List<String> refused = new ArrayList<>();
        int skipped = 0;
        for (String name : chosen.hosts()) {
            Host host = valid.get(name);
            String why = host == null
                    ? "the host is not valid: " + fleet.desired().invalidHosts().get(name)
                    : tryToEdit(fleet, host, edits, values);
            if (why == null) continue;
            if (chosen.named().contains(name)) {
                refused.add(name + ": refused, as " + why + ".");
            } else {
                say(name, "skipped, as " + why + ".");
                skipped++;
            }
        }
        refused.forEach(line -> err().println(Text.plain(line)));
        if (!refused.isEmpty()) throw CommandError.problem("Nothing was changed.");
        if (skipped == chosen.hosts().size())
            throw CommandError.problem("Nothing was changed, because the command applies to none of these hosts.");
        if (values.isEmpty()) return;

        LocalFleet after = committer.with(edits.result());
        requireAsMeant(fleet.desired(), after.desired(), values);
        List<Step> steps = after.plan().steps().stream()
                .filter(step -> values.containsKey(step.host()))
                .toList();
        if (!steps.isEmpty()) PlanReport.table(steps).forEach(out()::println);
        List<String> hosts = List.copyOf(values.keySet());
        review(fleet, new HostChoice.Chosen(hosts, chosen.named(), List.of()), steps);
        committer.commitToWatchedBranch(new Changes(edits.texts(), Set.of()), HostLists.message(subject(), hosts));
        values.forEach((name, value) -> say(name, field + " is now " + value + "."));
        if (steps.stream().anyMatch(Step::held))
            out().println("The held steps wait for a confirmation. Review them with: ingot plan");
    }

    /** Adds the host's edit and its new value, unless it needs none. Returns why it can't be edited, or else null. */
    private @Nullable String tryToEdit(LocalFleet fleet, Host host, HostFileEdits edits, Map<String, String> values) {
        String obstacle = obstacle(fleet, host);
        if (obstacle != null) return obstacle;
        String pending = pending(fleet, host);
        if (pending != null) {
            say(host.name(), "left as it is, since " + pending + ".");
            return null;
        }
        try {
            edits.edit(host, field, document -> {
                Edited edited = edit(fleet, host, document);
                values.put(host.name(), edited.value());
                return edited.document();
            });
            return null;
        } catch (CommandError e) {
            values.remove(host.name());
            return "%s. Edit %s in %s by hand"
                    .formatted(e.getMessage(), field, host.place().file());
        }
    }

    /** Refuses unless the daemon would read the new values for exactly the edited hosts, and find every host valid. */
    private void requireAsMeant(DesiredState before, DesiredState after, Map<String, String> values) {
        before.hosts().forEach((name, old) -> {
            Host now = after.hosts().get(name);
            String meant = values.getOrDefault(name, valueOf(old));
            if (now == null) {
                throw CommandError.problem("Nothing was changed, because the edit would make %s invalid: %s"
                        .formatted(name, after.invalidHosts().get(name)));
            }
            if (!valueOf(now).equals(meant)) {
                throw CommandError.problem("Nothing was changed, because %s would have %s: %s, not %s. Edit %s by hand."
                        .formatted(name, field, valueOf(now), meant, old.place().file()));
            }
        });
    }

    /** Returns why ingot would not restart the machine for any purpose, or null if it would. */
    static @Nullable String handsOff(LocalFleet fleet, Host host) {
        if (host.state() == Host.State.PAUSED || host.state() == Host.State.RETIRED)
            return "the host has state: " + Choice.word(host.state());
        return fleet.exclusionOf(host.name()) == null
                ? null
                : "the host is excluded. To readmit it, run: ingot readmit " + host.name();
    }

    /** Returns the edit that raises the number above all of these. A revert may have left it below a spent one. */
    final Edited raise(DocumentEdit document, int declared, int spent) {
        String next = String.valueOf(Math.max(declared, spent) + 1L);
        return new Edited(document.set(field, next), next);
    }

    /** Returns a clause that says that the declared number is yet to be carried out, or null if it is spent. */
    final @Nullable String unspent(int declared, int spent) {
        return declared > spent ? "its %s: %d is already pending".formatted(field, declared) : null;
    }

    final void say(String host, String words) {
        out().println(Text.plain(host + ": " + words));
    }
}
