package ingot.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.fleet.DesiredState;
import ingot.fleet.read.FleetReader;
import ingot.fleet.source.SourceFile;
import ingot.fleet.source.SourceFiles;
import ingot.secrets.Key;
import ingot.status.file.HostFile;
import ingot.status.file.RecordSignature;
import ingot.status.host.HostRecord;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads the samples that release 0.1.0 wrote. The README beside the samples says how they were made. */
public final class Release010 {
    private Release010() {}

    public static Path path(String name) {
        try {
            return Path.of(requireNonNull(Release010.class.getResource("/ingot/release-0.1.0/" + name), name)
                    .toURI());
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    public static Key key() {
        return Key.load(path("throw-away.key"));
    }

    /** Returns the documents from which the pinned digests were computed. */
    public static DesiredState declared() {
        SortedMap<String, SourceFile> files = new TreeMap<>();
        texts("declared").forEach((path, text) -> files.put(path, SourceFiles.of(text.getBytes(UTF_8))));
        DesiredState fleet = FleetReader.read(files);
        assertEquals(
                List.of(),
                fleet.problems().stream().filter(problem -> !problem.warning()).toList());
        return fleet;
    }

    /** Returns the record of host-1, a worker of the cluster 'prod' whose installer has been given its order. */
    public static HostRecord memberBeingRolled() throws IOException {
        try (InputStream in = HostFile.class.getResourceAsStream("/ingot/status/format-1/member.yaml")) {
            return HostFile.read("host-1", new String(in.readAllBytes(), UTF_8), RecordSignature.unchecked())
                    .file()
                    .record();
        }
    }

    /** Returns the text of each file in a folder of the samples, by the file's path relative to that folder. */
    public static SortedMap<String, String> texts(String folder) {
        Path root = path(folder);
        SortedMap<String, String> texts = new TreeMap<>();
        try (Stream<Path> files = Files.walk(root)) {
            for (Path file : files.filter(Files::isRegularFile).toList())
                texts.put(root.relativize(file).toString(), Files.readString(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return texts;
    }
}
