package ingot.daemon;

import ingot.daemon.LogEntry.Source;
import ingot.reconcile.Listener;
import ingot.status.FleetView;
import ingot.status.Text;
import ingot.status.Transition;
import ingot.status.host.Attempt;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Keeps what the engine says of each host, has consoles captured during attempts, and passes everything on. */
final class HostLogListener implements Listener {
    private static final Duration SWEEP_EVERY = Duration.ofHours(1);

    private final Listener next;
    private final HostLogs logs;
    private final Consoles consoles;
    private final ConsoleCaptures captures;

    HostLogListener(Listener next, HostLogs logs, Consoles consoles) {
        this.next = next;
        this.logs = logs;
        this.consoles = consoles;
        this.captures = new ConsoleCaptures(consoles, logs);
    }

    /** The first fetch has ended. */
    void started(Supplier<FleetView> fleet) {
        FleetView view = fleet.get();
        consoles.execute(() -> captures.resume(view.hosts()));
        logs.keepOnly(() -> hostsOf(fleet.get()), SWEEP_EVERY);
    }

    private static Optional<Set<String>> hostsOf(FleetView view) {
        return view.commit().isEmpty()
                ? Optional.empty()
                : Optional.of(view.hosts().keySet());
    }

    @Override
    public void transition(Transition transition) {
        Attempt attempt = transition.after().attempt();
        logs.add(transition.host(), Source.TIMELINE, attempt == null ? null : attempt.id(), transition.describe());
        consoles.execute(() -> captures.follow(transition));
        next.transition(transition);
    }

    @Override
    public void timeline(String host, String event) {
        logs.add(host, Source.TIMELINE, null, Text.plain(event));
        next.timeline(host, event);
    }

    @Override
    public void installerOutput(String host, String text) {
        logs.add(host, Source.INSTALLER, null, text);
        next.installerOutput(host, text);
    }

    @Override
    public void notice(String message) {
        next.notice(message);
    }

    @Override
    public void halted(String why) {
        next.halted(why);
    }

    @Override
    public void error(String what, Throwable error) {
        next.error(what, error);
    }
}
