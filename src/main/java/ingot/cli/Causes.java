package ingot.cli;

import ingot.status.Cause;
import ingot.status.FleetStatus;
import ingot.status.Reason;
import ingot.status.Text;
import java.util.ArrayList;
import java.util.List;

/** Says what is amiss and what to do, for the terminal. */
final class Causes {
    private Causes() {}

    /** {@code flags} are what a command needs to reach the same daemon. */
    static List<String> lines(Cause cause, String flags) {
        String first = cause.hosts().get(0);
        List<String> lines = new ArrayList<>(List.of(
                Text.plain("%s, %s (%d): %s"
                        .formatted(cause.phase(), cause.reason(), cause.hosts().size(), Text.names(cause.hosts()))),
                "  " + Text.plain(first + ": " + cause.message()),
                "  " + Text.plain("To do for " + first + ": " + cause.remedy())));
        if (cause.reason().kind == Reason.Kind.FAULT) {
            lines.add("  More: " + Text.plain("ingot diag " + first + flags));
            lines.add("        " + Text.plain("ingot logs " + first + flags));
        }
        return lines;
    }

    static String held(FleetStatus.Held held) {
        return Text.plain("Held: %s. Review it with ingot plan, then: ingot confirm --digest %s"
                .formatted(
                        Text.names(held.actions().stream()
                                .map(action -> action.action() + " " + action.host())
                                .toList()),
                        held.digest()));
    }
}
