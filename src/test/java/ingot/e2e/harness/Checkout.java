package ingot.e2e.harness;

import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.simulator.SimulatedHost;
import ingot.status.FleetStatus;
import ingot.status.Phase;
import ingot.status.cluster.ClusterRecord;
import ingot.status.file.ClusterFile;
import ingot.status.file.FleetFile;
import ingot.status.file.HostFile;
import ingot.status.file.RecordSignature;
import ingot.status.file.StatusPage;
import ingot.status.host.HostRecord;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * A fleet's files and status at one commit, as {@code git pull} shows them. Paths are relative to the fleet's folder.
 */
public final class Checkout {
    public final SortedMap<String, String> files = new TreeMap<>();
    private final Map<String, String> hostPaths = new TreeMap<>();
    private final Map<String, HostRecord> parsed = new HashMap<>();

    /** Takes the files of {@code tree} that lie in {@code folder}, which must be empty or end with a slash. */
    Checkout(Map<String, String> tree, String folder) {
        tree.forEach((path, text) -> {
            if (path.startsWith(folder)) files.put(path.substring(folder.length()), text);
        });
        for (String path : files.keySet()) {
            String name = HostFile.nameAt(path);
            if (name != null) hostPaths.put(name, path);
        }
    }

    public Set<String> names() {
        return hostPaths.keySet();
    }

    public String text(SimulatedHost host) {
        return files.get(hostPaths.get(host.name()));
    }

    public HostRecord of(SimulatedHost host) {
        return of(host.name());
    }

    /** Returns the host's record, or a blank record if the host has no status file. */
    public HostRecord of(String name) {
        if (!hostPaths.containsKey(name)) return HostRecord.NEW;
        return parsed.computeIfAbsent(name, key -> {
            HostFile.Found found = HostFile.read(name, files.get(hostPaths.get(name)), RecordSignature.unchecked());
            assertTrue(found.verified(), () -> "Not a status file:\n" + files.get(hostPaths.get(name)));
            return found.file().record();
        });
    }

    /** Returns the cluster's record, or a blank record if the cluster has no status file. */
    public ClusterRecord cluster(String name) {
        return clusters().getOrDefault(name, ClusterRecord.NEW);
    }

    private Map<String, ClusterRecord> clusters() {
        Map<String, ClusterRecord> clusters = new TreeMap<>();
        for (ClusterFile.Found found : ClusterFile.read(files, RecordSignature.unchecked())) {
            assertTrue(
                    found.verified(),
                    () -> "Not a status file:\n"
                            + files.get(ClusterFile.path(found.file().name())));
            clusters.put(found.file().name(), found.file().record());
        }
        return clusters;
    }

    public FleetStatus fleet() {
        return files.containsKey(FleetFile.PATH) ? fleetFile().status() : FleetStatus.NONE;
    }

    public long epoch() {
        return files.containsKey(FleetFile.PATH) ? fleetFile().epoch() : 0;
    }

    private FleetFile fleetFile() {
        return FleetFile.read(files.get(FleetFile.PATH), RecordSignature.unchecked())
                .file();
    }

    public int count(Phase phase) {
        return fleet().counts().getOrDefault(phase.toString(), 0);
    }

    public String page() {
        return files.get(StatusPage.PATH);
    }

    /** Returns the sorted names of the hosts that have an exclusion file. */
    public List<String> exclusions() {
        return files.keySet().stream()
                .filter(path -> path.startsWith("exclusions/"))
                .map(path -> path.substring("exclusions/".length(), path.length() - ".yaml".length()))
                .toList();
    }

    @Override
    public String toString() {
        return fleet() + "\n"
                + clusters().values().stream()
                        .flatMap(cluster -> cluster.lines().stream())
                        .map(line -> line + "\n")
                        .collect(Collectors.joining())
                + names().stream()
                        .filter(name -> names().size() < 20 || of(name).phase() != Phase.READY)
                        .map(name -> "%s: %s %s %s %s"
                                .formatted(
                                        name,
                                        of(name).phase(),
                                        of(name).reason(),
                                        of(name).message(),
                                        of(name).remedy()))
                        .collect(Collectors.joining("\n"));
    }
}
