package ingot.daemon;

import ingot.daemon.LogEntry.Source;
import ingot.fleet.BmcAddress;
import ingot.status.Phase;
import ingot.status.Transition;
import ingot.status.host.Attempt;
import ingot.status.host.Failure;
import ingot.status.host.HostRecord;
import ingot.status.host.Install;
import ingot.status.report.BmcFault;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Watches a host's serial console during each attempt, and adds the last of its output to the host's log if the attempt
 * fails. Only {@link #accept} is for any thread; everything else runs on the thread of {@link Consoles}.
 */
final class ConsoleCaptures {
    /** After the console is lost this often, the capture leaves the BMC alone until the next attempt. */
    private static final int MOST_LOSSES = 6;

    /** Matches the output of the programs that read the first-boot data. */
    private static final Pattern SET_UP = Pattern.compile("(?i)cloud-init( v\\.|\\[)|ignition\\[");

    private final Consoles consoles;
    private final HostLogs logs;
    private final Function<String, CompletionStage<Boolean>> declaresConsole;
    private final Map<String, Capture> byHost = new HashMap<>();

    /** The hosts that had a transition before {@link #resume}. */
    private final Set<String> heardOf = new HashSet<>();

    private boolean resumed;

    ConsoleCaptures(Consoles consoles, HostLogs logs, Function<String, CompletionStage<Boolean>> declaresConsole) {
        this.declaresConsole = declaresConsole;
        this.consoles = consoles;
        this.logs = logs;
    }

    /**
     * Starts captures for the attempts that an earlier run began. A host that has had a transition is skipped, because
     * these records may be older than that.
     */
    void resume(Map<String, HostRecord> records) {
        records.forEach((host, record) -> {
            if (!heardOf.contains(host)) begin(host, record);
        });
        resumed = true;
        heardOf.clear();
    }

    /** Starts or ends a capture if the event shows that an attempt has begun or ended. */
    void accept(HostEvent event) {
        if (event instanceof HostEvent.StatusChanged changed) consoles.execute(() -> follow(changed.transition()));
    }

    /**
     * Ends the captures whose attempts are over, in case the event that said so was dropped. Such a capture would keep
     * the BMC's only console from everyone else. The records may be ahead of the events or behind them, so a capture
     * ends only when two checks in a row find its attempt over.
     */
    void endLeftovers(Map<String, HostRecord> records) {
        for (Capture capture : List.copyOf(byHost.values())) {
            Attempt attempt = watched(records.getOrDefault(capture.host, HostRecord.NEW));
            boolean over = attempt == null || !attempt.id().equals(capture.attempt);
            if (over && capture.overAtLastCheck) end(capture.host);
            capture.overAtLastCheck = over;
        }
    }

    void follow(Transition transition) {
        String host = transition.host();
        if (!resumed) heardOf.add(host);
        Attempt attempt = watched(transition.after());
        Capture capture = byHost.get(host);
        if (capture != null) {
            if (attempt != null && attempt.id().equals(capture.attempt)) return;
            Failure failure = transition.after().failure();
            Install install = transition.after().install();
            if (capture.joined
                    && failure != null
                    && !failure.equals(transition.before().failure()))
                logs.add(host, Source.CONSOLE, null, capture.text(install != null && install.holdsSecrets()));
            end(host);
        }
        begin(host, transition.after());
    }

    private static @Nullable Attempt watched(HostRecord record) {
        return record.phase() == Phase.PAUSED || record.phase() == Phase.EXCLUDED ? null : record.activeAttempt();
    }

    private void begin(String host, HostRecord record) {
        Attempt attempt = watched(record);
        if (attempt == null) return;
        // A renamed host keeps its attempt, and no transition ends the capture under its old name.
        for (String former : record.formerNames()) {
            Capture old = byHost.get(former);
            if (old != null && old.attempt.equals(attempt.id())) end(former);
        }
        var capture = new Capture(host, attempt.id());
        byHost.put(host, capture);
        if (attempt.machine().bmc().startsWith(BmcAddress.Protocol.IPMI.scheme + ":")) {
            join(capture);
            return;
        }
        // The record does not say whether the host has a bmc.console. If it has none, the next transition asks again.
        declaresConsole
                .apply(host)
                .thenAcceptAsync(
                        declared -> {
                            if (!declared) byHost.remove(host, capture);
                            else if (capture.equals(byHost.get(host))) join(capture);
                        },
                        consoles);
    }

    private void join(Capture capture) {
        capture.joined = true;
        consoles.join(capture.host, capture);
    }

    private void end(String host) {
        Capture capture = byHost.remove(host);
        if (capture != null) consoles.leave(host, capture);
    }

    private final class Capture implements Consoles.Viewer {
        final String attempt;
        final String host;
        boolean joined;
        boolean overAtLastCheck;
        private final ConsoleText filter = new ConsoleText();
        private final StringBuilder seen = new StringBuilder();
        private @Nullable BmcFault refusal;
        private int losses;
        /** The output from before cloud-init or Ignition began; null until one has. */
        private @Nullable String beforeSetUp;

        Capture(String host, String attempt) {
            this.host = host;
            this.attempt = attempt;
        }

        @Override
        public void opened() {
            refusal = null;
        }

        @Override
        public void output(byte[] bytes) {
            // A word may be split between two pieces of output, so the search starts a little earlier.
            int from = Math.max(0, seen.length() - SET_UP.pattern().length());
            Matcher setUp = SET_UP.matcher(seen.append(filter.strip(bytes)));
            if (beforeSetUp == null && setUp.find(from)) beforeSetUp = seen.substring(0, setUp.start());
            if (seen.length() > 2 * HostLogs.ENTRY_CHARS) seen.delete(0, seen.length() - HostLogs.ENTRY_CHARS);
        }

        @Override
        public void lost(@Nullable BmcFault fault) {
            refusal = fault;
            // A rejection is quick, so it is worth another try. Any other fault has kept the engine waiting, or has
            // cost a login.
            boolean costly = fault != null && fault.kind() != BmcFault.Kind.REJECTED;
            if (costly || ++losses == MOST_LOSSES) consoles.leave(host, this);
        }

        String text(boolean hasSecrets) {
            if (hasSecrets && beforeSetUp != null)
                return beforeSetUp + "\n[The rest is left out, because the host's set-up may print its secrets.]";
            String text = seen.toString().stripTrailing();
            if (refusal != null) return (text + "\n[The BMC gave no console. " + refusal.detail() + "]").strip();
            return text.isEmpty() ? "[The console was silent.]" : text;
        }
    }
}
