package ingot.daemon;

import ingot.daemon.LogEntry.Source;
import ingot.status.Text;
import ingot.status.Transition;
import ingot.status.host.Attempt;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The hosts' logs. Any thread may add to them without waiting, because a separate thread writes the files from a
 * bounded backlog.
 */
final class HostLogs implements AutoCloseable {
    /** The longest text of an entry. Even at three bytes for each character, such an entry fits into a log file. */
    static final int ENTRY_CHARS = 64 * 1024;

    private static final int BACKLOG_CHARS = 16 << 20;
    /** What an entry counts for in the backlog apart from its text, so that empty entries are bounded too. */
    private static final int OVERHEAD = 100;
    /**
     * How long entries gather before they are written. Together with the backlog's bound, this limits how fast a flood
     * reaches the disk.
     */
    private static final long BATCH_MILLIS = 250;
    /**
     * Matches long runs of hex digits, which are cut short. Tokens are such runs, and a kernel prints the token on its
     * command line. The first digits are enough to recognise a checksum.
     */
    private static final Pattern LONG_HEX = Pattern.compile("(\\p{XDigit}{8})\\p{XDigit}{16,}+");

    private record Stream(String host, Source source) {}

    private static final class Backlog {
        final Deque<LogEntry> entries = new ArrayDeque<>();
        int weight;
        int dropped;
    }

    private final LogFiles files;
    private final Consumer<String> notice;
    private final ScheduledThreadPoolExecutor writer;
    private Map<Stream, Backlog> backlogs = new LinkedHashMap<>();
    private int weight;
    private Instant latest = Instant.EPOCH;
    // Only the writer's thread uses these two fields.
    private boolean failing;
    private boolean unswept;

    HostLogs(LogFiles files, Consumer<String> notice) {
        this.files = files;
        this.notice = notice;
        writer = new ScheduledThreadPoolExecutor(
                1,
                task -> {
                    Thread thread = new Thread(task, "ingot-logs");
                    thread.setDaemon(true);
                    return thread;
                },
                new ThreadPoolExecutor.DiscardPolicy());
        writer.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    /** Adds the event to its host's log. */
    void accept(HostEvent event) {
        if (event instanceof HostEvent.StatusChanged changed) {
            Transition transition = changed.transition();
            Attempt attempt = transition.after().attempt();
            add(transition.host(), Source.TIMELINE, attempt == null ? null : attempt.id(), transition.describe());
        } else if (event instanceof HostEvent.BootStep step) {
            add(step.host(), Source.TIMELINE, null, Text.plain(step.text()));
        } else if (event instanceof HostEvent.InstallerOutput output) {
            add(output.host(), Source.INSTALLER, null, output.text());
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A write reports its own failure.
    synchronized void add(String host, Source source, @Nullable String attempt, String text) {
        if (backlogs.isEmpty()) writer.schedule(this::write, BATCH_MILLIS, TimeUnit.MILLISECONDS);
        Instant now = Instant.now();
        // Give each entry a later time than the last, because reading merges the sources' files by time.
        latest = now.isAfter(latest) ? now : latest.plusNanos(1);
        var entry = new LogEntry(latest, source, attempt, text.substring(Math.max(0, text.length() - ENTRY_CHARS)));
        Backlog backlog = backlogs.computeIfAbsent(new Stream(host, source), stream -> new Backlog());
        backlog.entries.add(entry);
        weigh(backlog, entry, 1);
        // Drop the oldest entries, because the last output before a failure says the most.
        while (backlog.entries.size() > 1
                && (backlog.weight > source.fileBytes || (weight > BACKLOG_CHARS && source != Source.TIMELINE))) {
            weigh(backlog, backlog.entries.remove(), -1);
            backlog.dropped++;
        }
    }

    private void weigh(Backlog backlog, LogEntry entry, int sign) {
        int change = sign * (entry.text().length() + OVERHEAD);
        backlog.weight += change;
        weight += change;
    }

    private synchronized Map<Stream, Backlog> take() {
        Map<Stream, Backlog> taken = backlogs;
        backlogs = new LinkedHashMap<>();
        weight = 0;
        return taken;
    }

    private void write() {
        Map<Stream, Backlog> taken = take();
        if (taken.isEmpty()) return;
        IOException failure = null;
        for (Map.Entry<Stream, Backlog> each : taken.entrySet()) {
            try {
                files.append(each.getKey().host(), each.getKey().source(), cleaned(each.getValue()));
            } catch (IOException e) {
                failure = e;
            }
        }
        if (failure != null && !failing) notice.accept("The hosts' logs are not being kept: " + failure.getMessage());
        if (failure == null && failing) notice.accept("The hosts' logs are being kept again.");
        failing = failure != null;
    }

    private static List<LogEntry> cleaned(Backlog backlog) {
        List<LogEntry> kept = new ArrayList<>();
        String gap = backlog.dropped == 0 ? "" : "[Some earlier entries came too fast, and were dropped.]\n";
        for (LogEntry entry : backlog.entries) {
            String text = new ConsoleText().strip(entry.text()).stripTrailing();
            if (entry.source() != Source.TIMELINE) text = LONG_HEX.matcher(text).replaceAll("$1...");
            if (text.isEmpty()) continue;
            kept.add(new LogEntry(entry.at(), entry.source(), entry.attempt(), kept.isEmpty() ? gap + text : text));
        }
        return kept;
    }

    /** Returns the host's entries from those sources, oldest first, including any that were still in the backlog. */
    CompletionStage<List<LogEntry>> read(String host, Set<Source> sources) {
        return CompletableFuture.supplyAsync(
                () -> {
                    write();
                    try {
                        return withAttempts(files.read(host, sources));
                    } catch (IOException e) {
                        throw new UncheckedIOException("Can't read the log: " + e, e);
                    }
                },
                writer);
    }

    /**
     * Fills in each entry's attempt. Only a transition names its attempt, and the entries after it belong to the same
     * one.
     */
    private static List<LogEntry> withAttempts(List<LogEntry> entries) {
        List<LogEntry> filled = new ArrayList<>();
        String attempt = null;
        for (LogEntry entry : entries) {
            if (entry.attempt() != null) attempt = entry.attempt();
            filled.add(new LogEntry(entry.at(), entry.source(), attempt, entry.text()));
        }
        return filled;
    }

    /**
     * From now on, regularly deletes the old logs of hosts that {@code hosts} does not list. Nothing is deleted while
     * the list is not known.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // A sweep reports its own failure.
    void keepOnly(Supplier<Optional<Set<String>>> hosts, Duration every) {
        writer.scheduleWithFixedDelay(
                () -> hosts.get().ifPresent(this::sweep), 0, every.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void sweep(Set<String> hosts) {
        try {
            files.keepOnly(hosts);
            unswept = false;
        } catch (IOException e) {
            if (!unswept) notice.accept("Can't delete the logs of former hosts: " + e);
            unswept = true;
        }
    }

    @Override
    public void close() {
        writer.execute(this::write);
        writer.shutdown();
        try {
            if (!writer.awaitTermination(2, TimeUnit.SECONDS)) notice.accept("The last of the hosts' logs is lost.");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
