package ingot.cli.decision;

import ingot.cli.CommandError;
import ingot.cli.repo.DocumentEdit;
import ingot.cli.repo.LocalFleet;
import ingot.fleet.Host;
import ingot.fleet.Profile;
import ingot.fleet.syntax.Type.Choice;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * {@code ingot rescue} commits {@code state: rescue}, or takes it away again. A host has only one state, so a comment
 * beside it keeps the earlier one. Without that comment the command ends no rescue: an adopted host that came back as
 * active would lose the protection of its disks.
 */
@Command(name = "rescue", description = "Commit state: rescue for hosts, which boots a system in memory, with SSH.")
public final class RescueCommand extends HostEditCommand {
    private static final String STATE = "state";
    private static final String NOTE = "# before the rescue: ";
    private static final Pattern NOTED = Pattern.compile("[ \t]" + NOTE + "(active|adopted)(?=\\s*(#|$))");

    @Option(names = "--end", description = "Give the hosts back the state that they had, which boots their disks.")
    private boolean end;

    public RescueCommand() {
        super(STATE);
    }

    @Override
    String subject() {
        return end ? "End the rescue of" : "Rescue";
    }

    @Override
    String valueOf(Host host) {
        return Choice.word(host.state());
    }

    @Override
    boolean covers(Host host) {
        return !end || host.state() == Host.State.RESCUE;
    }

    @Override
    @Nullable
    String obstacle(LocalFleet fleet, Host host) {
        if (end) return host.state() == Host.State.RESCUE ? null : "the host is not in rescue";
        String handsOff = handsOff(fleet, host);
        if (handsOff != null) return handsOff;
        Profile profile = fleet.desired().profileOf(host);
        if (profile == null) return "the host has no profile, whose sshKeys would let you in";
        return profile.sshKeys().isEmpty() ? "the profile '" + profile.name() + "' has no sshKeys to let you in" : null;
    }

    @Override
    @Nullable
    String pending(LocalFleet fleet, Host host) {
        return !end && host.state() == Host.State.RESCUE
                ? "it already has state: rescue. To start the rescue system anew, run: ingot reboot " + host.name()
                : null;
    }

    @Override
    Edited edit(LocalFleet fleet, Host host, DocumentEdit document) {
        if (end) return restore(document);
        String rescue = Choice.word(Host.State.RESCUE);
        return new Edited(
                document.set(STATE, rescue)
                        .rewriteRestOfLine(STATE, rest -> withoutNote(rest) + " " + NOTE + valueOf(host)),
                rescue);
    }

    private static Edited restore(DocumentEdit document) {
        Matcher note = NOTED.matcher(document.restOfLine(STATE));
        if (!note.find()) {
            throw CommandError.problem(
                    "ingot rescue did not set this state, so nothing says whether the host was adopted or active");
        }
        String earlier = note.group(1);
        DocumentEdit plain = document.rewriteRestOfLine(STATE, RescueCommand::withoutNote);
        boolean active = earlier.equals(Choice.word(Host.State.ACTIVE));
        return new Edited(active ? plain.remove(STATE) : plain.set(STATE, earlier), earlier);
    }

    private static String withoutNote(String restOfLine) {
        return NOTED.matcher(restOfLine).replaceAll("");
    }
}
