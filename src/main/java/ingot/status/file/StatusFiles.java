package ingot.status.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.fleet.source.OutsideFiles;
import ingot.fleet.source.SourceFile;
import ingot.fleet.source.SourceFiles;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds ingot's own files among those of a commit or a checkout. */
public final class StatusFiles {
    public static final String FOLDER = "status/";

    /**
     * The limit for {@code status/fleet.yaml}, which lists every problem and so may be far larger than a host's file.
     */
    private static final int MAX_FLEET_BYTES = 64 << 20;

    private static final SourceFile NESTED =
            SourceFiles.of("{apiVersion: ingot/v1, kind: FleetStatus}".getBytes(UTF_8));

    private StatusFiles() {}

    /** Returns the files below a folder, whose name must end with a slash. */
    public static SortedMap<String, SourceFile> below(String folder, SortedMap<String, SourceFile> files) {
        return files.subMap(folder, folder + Character.MAX_VALUE);
    }

    public static List<HostFile.Found> hosts(SortedMap<String, SourceFile> files, RecordSignature signature) {
        return List.copyOf(HostFile.read(below(HostFile.FOLDER, files), HostFile::textOf, signature)
                .values());
    }

    public static List<ClusterFile.Found> clusters(SortedMap<String, SourceFile> files, RecordSignature signature) {
        Map<String, String> texts = new HashMap<>();
        below(ClusterFile.FOLDER, files).forEach((path, file) -> texts.put(path, HostFile.textOf(file)));
        return ClusterFile.read(texts, signature);
    }

    public static FleetFile.@Nullable Found fleet(SortedMap<String, SourceFile> files, RecordSignature signature) {
        SourceFile file = files.get(FleetFile.PATH);

        return file == null || file.size() > MAX_FLEET_BYTES
                ? null
                : FleetFile.read(new String(file.bytes(), UTF_8), signature);
    }

    /**
     * Returns the files from which the desired state is read: those of the watched branch outside {@code status/}, and
     * the exclusions and answers on the status branch.
     */
    public static SortedMap<String, SourceFile> sources(
            SortedMap<String, SourceFile> watched, SortedMap<String, SourceFile> status) {
        SortedMap<String, SourceFile> sources = new TreeMap<>(watched.headMap(FOLDER));
        sources.putAll(watched.tailMap(FOLDER + Character.MAX_VALUE));
        for (String folder : List.of(DecisionFiles.EXCLUSIONS, DecisionFiles.ANSWERS)) {
            below(folder, status).forEach((path, file) -> {
                if (!file.equals(watched.get(path))) sources.put(path, SourceFiles.decisionsOnly(file));
            });
        }
        for (var nested : nestedFleets(status).entrySet()) sources.putIfAbsent(nested.getKey(), nested.getValue());
        return sources;
    }

    /**
     * Returns a stand-in for the status file of each fleet in a subfolder. Such a file freezes this fleet. The stand-in
     * has a fixed text, so that the real file can't declare anything.
     */
    public static Map<String, SourceFile> nestedFleets(SortedMap<String, SourceFile> files) {
        Map<String, SourceFile> found = new HashMap<>();
        files.forEach((path, file) -> {
            if (path.endsWith("/" + FleetFile.PATH) && isFleetStatus(file)) found.put(path, NESTED);
        });
        return found;
    }

    /** Returns the folder of another fleet that contains this one, from the repository's root, or null if none does. */
    public static @Nullable String enclosingFleet(OutsideFiles around) {
        for (String folder = around.folder(); !folder.equals("."); ) {
            folder = folder.contains("/") ? folder.substring(0, folder.lastIndexOf('/')) : ".";
            String path = folder.equals(".") ? FleetFile.PATH : folder + "/" + FleetFile.PATH;
            SourceFile file = around.lookup().apply(path).get(path);
            if (file != null && isFleetStatus(file)) return folder;
        }
        return null;
    }

    private static boolean isFleetStatus(SourceFile file) {
        return file.size() <= MAX_FLEET_BYTES && new String(file.bytes(), UTF_8).contains("FleetStatus");
    }
}
