package ingot.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import com.fasterxml.jackson.core.JsonProcessingException;
import ingot.daemon.LogEntry.Source;
import ingot.status.file.StatusYaml;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The hosts' logs on disk. Each host and source has a current file of JSON lines, and one older file. Only one thread
 * may use this class.
 */
final class LogFiles {
    /** Logs stop when less than this is free, because the journal needs the last of the disk more. */
    static final long RESERVE_BYTES = 64L << 20;

    private static final Duration ORPHANS_KEPT = Duration.ofDays(30);
    private static final String SUFFIX = ".jsonl";
    private static final String OLDER = ".1";

    private final Path dir;
    private final long reserve;

    LogFiles(Path dir, long reserve) {
        this.dir = dir;
        this.reserve = reserve;
    }

    void append(String host, Source source, List<LogEntry> entries) throws IOException {
        Files.createDirectories(dir);
        if (dir.toFile().getUsableSpace() < reserve) throw new IOException("the disk is nearly full");
        Path file = file(host, source, "");
        long size = file.toFile().length();
        var batch = new ByteArrayOutputStream();
        for (LogEntry entry : entries) {
            // The line feed comes first, so that a write that was cut short spoils no later entry.
            byte[] line = ("\n" + StatusYaml.JSON.writeValueAsString(entry)).getBytes(UTF_8);
            if (size + batch.size() + line.length > source.fileBytes) {
                Files.write(file, batch.toByteArray(), CREATE, APPEND);
                Files.move(file, file(host, source, OLDER), StandardCopyOption.ATOMIC_MOVE);
                batch.reset();
                size = 0;
            }
            batch.writeBytes(line);
        }
        Files.write(file, batch.toByteArray(), CREATE, APPEND);
    }

    /** Returns the host's entries from those sources, oldest first. */
    List<LogEntry> read(String host, Set<Source> sources) throws IOException {
        List<LogEntry> entries = new ArrayList<>();
        for (Source source : sources) {
            for (Path file : List.of(file(host, source, OLDER), file(host, source, ""))) {
                if (!Files.exists(file)) continue;
                new String(Files.readAllBytes(file), UTF_8).lines().forEach(line -> parse(line, entries));
            }
        }
        entries.sort(Comparator.comparing(LogEntry::at));
        return entries;
    }

    private static void parse(String line, List<LogEntry> entries) {
        try {
            if (line.startsWith("{")) entries.add(StatusYaml.JSON.readValue(line, LogEntry.class));
        } catch (JsonProcessingException cutShort) {
            // A crash or a full disk cut this line short. The other lines are still good.
        }
    }

    /** Deletes the log files of all other hosts, once those files have been unchanged for {@code ORPHANS_KEPT}. */
    void keepOnly(Set<String> hosts) throws IOException {
        if (!Files.isDirectory(dir)) return;
        Set<String> kept = hosts.stream().map(LogFiles::stem).collect(Collectors.toSet());
        Instant limit = Instant.now().minus(ORPHANS_KEPT);
        try (DirectoryStream<Path> files = Files.newDirectoryStream(dir, "*" + SUFFIX + "*")) {
            for (Path file : files) {
                String stem = file.getFileName().toString().replaceFirst("\\.[a-z]+\\.jsonl(\\.1)?$", "");
                if (!kept.contains(stem)
                        && Files.getLastModifiedTime(file).toInstant().isBefore(limit)) Files.delete(file);
            }
        }
    }

    private Path file(String host, Source source, String age) {
        return dir.resolve(stem(host) + "." + source.name().toLowerCase(Locale.ROOT) + SUFFIX + age);
    }

    private static String stem(String host) {
        return URLEncoder.encode(host, UTF_8);
    }
}
