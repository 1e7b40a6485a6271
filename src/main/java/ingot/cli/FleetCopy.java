package ingot.cli;

import static java.util.Objects.requireNonNull;

import ingot.decide.Exclusions;
import ingot.decide.Overview;
import ingot.decide.Plan;
import ingot.decide.Succession;
import ingot.fleet.DesiredState;
import ingot.fleet.Exclusion;
import ingot.fleet.FleetReader;
import ingot.fleet.Problem;
import ingot.fleet.SourceFile;
import ingot.fleet.Surroundings;
import ingot.git.Snapshot;
import ingot.git.WorkTree;
import ingot.status.ClusterFile;
import ingot.status.FleetFile;
import ingot.status.HostRecord;
import ingot.status.Seal;
import ingot.status.StatusFiles;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Desired state and status as a clone or a plain folder has them. Without the key, signatures go unchecked.
 *
 * @param file absent if no daemon has written here
 * @param unpulled says so, if the clone has fetched commits that are not checked out
 */
record FleetCopy(
        DesiredState desired,
        SortedMap<String, HostRecord> records,
        SortedMap<String, ClusterFile.Found> clusters,
        FleetFile.@Nullable Found file,
        @Nullable String unpulled) {

    /** The files on disk, with the status branch as last fetched. It touches no network. */
    static FleetCopy read(Path dir) {
        requireFolder(dir);
        try (WorkTree clone = WorkTree.find(dir)) {
            SortedMap<String, SourceFile> files = Checkout.read(dir);
            if (clone == null) return of(files, Checkout.around(dir), files, null, null);
            Snapshot head = clone.head();
            WorkTree.StatusBranch branch = clone.statusBranch();
            Snapshot tip = branch == null ? head : branch.snapshot();
            return of(
                    files,
                    Checkout.around(dir),
                    branch == null ? files : branch.snapshot().files(),
                    tip == null ? null : clone.lastWritten(tip),
                    head == null ? null : unpulled(clone, head));
        } catch (UncheckedIOException e) {
            throw Refusal.usage("Can't read " + requireNonNull(e.getCause()).getMessage() + "; check its permissions.");
        }
    }

    /** A commit of the watched branch, and the status branch if there is one. */
    static FleetCopy at(WorkTree clone, Snapshot watched, WorkTree.@Nullable StatusBranch branch) {
        Snapshot status = branch == null ? watched : branch.snapshot();
        return of(watched.files(), watched.around(), status.files(), clone.lastWritten(status), null);
    }

    static WorkTree cloneAt(Path dir) {
        requireFolder(dir);
        WorkTree clone = WorkTree.find(dir);
        if (clone == null) throw Refusal.usage(dir + " is not in a Git clone; name the fleet's folder in one.");
        return clone;
    }

    private static void requireFolder(Path dir) {
        if (!Files.isDirectory(dir)) throw Refusal.usage(dir + " is not a directory; name the fleet's folder.");
    }

    static @Nullable String unpulled(WorkTree clone, Snapshot head) {
        String branch = clone.watchedBranch();
        Snapshot fetched = branch == null ? null : clone.fetched(branch);
        return fetched == null || clone.contains(head.commit(), fetched.commit())
                ? null
                : "The remote's " + branch + " has commits that this checkout lacks. Pull first.";
    }

    /** The daemon undoes edits to its status, so its own last commit is what counts. */
    private static FleetCopy of(
            SortedMap<String, SourceFile> watched,
            Surroundings around,
            SortedMap<String, SourceFile> status,
            @Nullable Snapshot lastWritten,
            @Nullable String unpulled) {
        SortedMap<String, SourceFile> believed = lastWritten == null ? status : lastWritten.files();
        SortedMap<String, HostRecord> records = new TreeMap<>();
        Succession.choose(StatusFiles.hosts(believed, Seal.unchecked()))
                .forEach((name, found) -> records.put(name, found.file().record()));
        SortedMap<String, ClusterFile.Found> clusters = new TreeMap<>();
        StatusFiles.clusters(believed, Seal.unchecked())
                .forEach(found -> clusters.put(found.file().name(), found));
        FleetFile.Found file = StatusFiles.fleet(believed, Seal.unchecked());
        if (file != null && file.tooNew())
            throw Refusal.problem("A later release wrote this status. Upgrade ingot to read it.");
        return new FleetCopy(
                FleetReader.read(StatusFiles.sources(watched, status), around), records, clusters, file, unpulled);
    }

    @Nullable
    FleetFile fleet() {
        return file == null ? null : file.file();
    }

    /** The status does not answer this desired state. */
    boolean behind() {
        return file == null || !file.file().status().observedDigest().equals(Overview.digest(desired, Set.of()));
    }

    Plan plan() {
        return Plan.of(desired, records, fleet(), Instant.now());
    }

    /** Those of the documents. */
    List<Problem> problems() {
        return problemsOf(desired);
    }

    static List<Problem> problemsOf(DesiredState desired) {
        List<Problem> problems = new ArrayList<>(desired.problems());
        if (desired.documents() == 0) {
            problems.add(new Problem(
                    ".", 1, "no ingot documents here; name the folder with the 'apiVersion: ingot/v1' files", false));
        }
        return problems;
    }

    SortedSet<String> declared() {
        SortedSet<String> names = new TreeSet<>(desired.hosts().keySet());
        names.addAll(desired.invalidHosts().keySet());
        return names;
    }

    HostRecord recordOf(String host) {
        return records.getOrDefault(host, HostRecord.NEW);
    }

    @Nullable
    Exclusion exclusionOf(String host) {
        return Exclusions.filed(desired, host, recordOf(host).formerNames());
    }
}
