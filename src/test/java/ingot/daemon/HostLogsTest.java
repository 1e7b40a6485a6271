package ingot.daemon;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.boot.harness.Waits;
import ingot.daemon.LogEntry.Source;
import ingot.harness.Retained;
import ingot.status.Transition;
import ingot.status.host.HostRecord;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HostLogsTest {
    @TempDir
    Path dir;

    private final List<String> notices = new ArrayList<>();

    private HostLogs open(long reserve) {
        return new HostLogs(new LogFiles(dir.resolve("logs"), reserve), notices::add);
    }

    private static List<String> texts(HostLogs logs, String host) {
        return Waits.result(logs.read(host, EnumSet.allOf(Source.class))).stream()
                .map(LogEntry::text)
                .toList();
    }

    @Test
    void aFloodKeepsItsEndAndTheTimelineWithinTheBounds() throws IOException {
        try (HostLogs logs = open(0)) {
            logs.add("a", Source.TIMELINE, "1", "It began.");
            String flood = "\u20ac".repeat(HostLogs.ENTRY_CHARS + 1);
            for (int round = 0; round < 4; round++) {
                for (int i = 0; i < 200; i++) logs.add("a", Source.INSTALLER, null, flood);
                logs.add("a", Source.INSTALLER, null, "last words " + round);
                List<String> texts = texts(logs, "a");
                assertEquals("It began.", texts.get(0));
                assertEquals("last words " + round, texts.get(texts.size() - 1));
            }
        }
        try (Stream<Path> files = Files.list(dir.resolve("logs"))) {
            List<Long> sizes = files.map(Path::toFile).map(File::length).toList();
            assertEquals(3, sizes.size());
            assertTrue(sizes.stream().allMatch(size -> size <= 256 * 1024), sizes.toString());
        }
    }

    @Test
    void tokensAndEscapesAreNotKept() {
        try (HostLogs logs = open(0)) {
            logs.add("a", Source.CONSOLE, null, "\033[1mCommand line: ingot.token=" + "9f".repeat(32) + " quiet\r\n");
            assertEquals(List.of("Command line: ingot.token=9f9f9f9f... quiet"), texts(logs, "a"));
        }
    }

    @Test
    void aLineThatWasCutShortSpoilsNoOther() throws IOException {
        try (HostLogs logs = open(0)) {
            logs.add("a", Source.TIMELINE, "1", "before");
        }
        Files.writeString(dir.resolve("logs/a.timeline.jsonl"), "\n{\"at\":\"20", StandardOpenOption.APPEND);
        try (HostLogs logs = open(0)) {
            logs.add("a", Source.TIMELINE, "1", "after");
            assertEquals(List.of("before", "after"), texts(logs, "a"));
        }
    }

    @Test
    void aFullDiskIsLeftAloneAndReportedOnce() {
        try (HostLogs logs = open(Long.MAX_VALUE)) {
            for (int i = 0; i < 3; i++) {
                logs.add("a", Source.TIMELINE, "1", "lost");
                assertEquals(List.of(), texts(logs, "a"));
            }
        }
        assertEquals(List.of("The hosts' logs are not being kept: the disk is nearly full"), notices);
    }

    @Test
    void loggingResumesOnceItCan() throws IOException {
        Path obstacle = Files.createFile(dir.resolve("logs"));
        try (HostLogs logs = open(0)) {
            logs.add("a", Source.TIMELINE, "1", "lost");
            assertEquals(List.of(), texts(logs, "a"));
            Files.delete(obstacle);
            logs.add("a", Source.TIMELINE, "1", "kept");
            assertEquals(List.of("kept"), texts(logs, "a"));
        }
        assertEquals("The hosts' logs are being kept again.", notices.get(1));
    }

    @Test
    void onlyOldLogsOfFormerHostsAreDeleted() throws IOException {
        try (HostLogs logs = open(0)) {
            for (String host : List.of("a.b", "gone", "just-gone")) logs.add(host, Source.TIMELINE, "1", host);
            assertEquals(List.of("gone"), texts(logs, "gone"));
            for (String host : List.of("a.b", "gone"))
                Files.setLastModifiedTime(
                        dir.resolve("logs/" + host + ".timeline.jsonl"), FileTime.from(Instant.EPOCH));
            logs.keepOnly(() -> Optional.of(Set.of("a.b")), Duration.ofHours(1));
            assertEquals(List.of(), texts(logs, "gone"));
            assertEquals(List.of("a.b"), texts(logs, "a.b"));
            assertEquals(List.of("just-gone"), texts(logs, "just-gone"));
        }
    }

    @Test
    void theLogOfAHostThatLeavesLaterIsDeletedWithoutARestart() throws IOException {
        try (HostLogs logs = open(0)) {
            logs.add("a", Source.TIMELINE, "1", "old");
            assertEquals(List.of("old"), texts(logs, "a"));
            Files.setLastModifiedTime(dir.resolve("logs/a.timeline.jsonl"), FileTime.from(Instant.EPOCH));
            var hosts = new AtomicReference<Optional<Set<String>>>(Optional.empty());
            logs.keepOnly(hosts::get, Duration.ofMillis(10));
            assertEquals(List.of("old"), texts(logs, "a"));

            hosts.set(Optional.of(Set.of()));
            Waits.until("the log is deleted", () -> texts(logs, "a").isEmpty());
        }
    }

    @Test
    void noHostIsRememberedOnceTheEarlierAttemptsAreTakenUp() {
        try (HostLogs logs = open(0)) {
            var captures = new ConsoleCaptures(null, logs, host -> CompletableFuture.completedStage(false));
            captures.follow(new Transition("before", HostRecord.NEW, HostRecord.NEW, Instant.EPOCH));
            captures.resume(Map.of());
            captures.follow(new Transition("after", HostRecord.NEW, HostRecord.NEW, Instant.EPOCH));
            assertEquals(0, Retained.by(captures).get("ConsoleCaptures.heardOf"));
        }
    }
}
