package ingot.cli.repo;

import static java.util.Objects.requireNonNull;

import ingot.cli.CommandError;
import ingot.decide.FleetSummary;
import ingot.decide.failure.ExclusionLookup;
import ingot.decide.plan.Plan;
import ingot.decide.record.RecordRecovery;
import ingot.fleet.DesiredState;
import ingot.fleet.Exclusion;
import ingot.fleet.Problem;
import ingot.fleet.read.FleetReader;
import ingot.fleet.source.OutsideFiles;
import ingot.fleet.source.SourceFile;
import ingot.git.Snapshot;
import ingot.git.checkout.WorkTree;
import ingot.status.discovered.DiscoveredMachine;
import ingot.status.file.ClusterFile;
import ingot.status.file.DiscoveredFiles;
import ingot.status.file.FleetFile;
import ingot.status.file.RecordSignature;
import ingot.status.file.StatusFiles;
import ingot.status.host.HostRecord;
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
 * The desired state and the status as a clone or a plain folder has them. The commands don't have the daemon's key, so
 * no signature is checked.
 *
 * @param file {@code status/fleet.yaml}; null if no daemon has written here
 * @param statusCommit the id of the daemon's last commit; null if there is none, or the folder is in no clone
 * @param unpulled a warning if the clone has fetched commits that are not checked out; otherwise null
 */
public record LocalFleet(
        DesiredState desired,
        SortedMap<String, HostRecord> records,
        SortedMap<String, ClusterFile.Found> clusters,
        SortedMap<String, DiscoveredMachine> discovered,
        FleetFile.@Nullable Found file,
        @Nullable String statusCommit,
        @Nullable String unpulled) {

    /** Reads the files on disk, and the status branch as it was last fetched. Nothing is fetched. */
    public static LocalFleet read(Path dir) {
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
            throw CommandError.usage(
                    "Can't read " + requireNonNull(e.getCause()).getMessage() + "; check its permissions.");
        }
    }

    /** Reads a commit of the watched branch, and the status branch if there is one. */
    public static LocalFleet at(WorkTree clone, Snapshot watched, WorkTree.@Nullable StatusBranch branch) {
        Snapshot status = branch == null ? watched : branch.snapshot();
        return of(watched.files(), watched.around(), status.files(), clone.lastWritten(status), null);
    }

    public static WorkTree cloneAt(Path dir) {
        requireFolder(dir);
        WorkTree clone = WorkTree.find(dir);
        if (clone == null) throw CommandError.usage(dir + " is not in a Git clone; name the fleet's folder in one.");
        return clone;
    }

    private static void requireFolder(Path dir) {
        if (!Files.isDirectory(dir)) throw CommandError.usage(dir + " is not a directory; name the fleet's folder.");
    }

    /** Returns a warning if the fetched branch has commits that {@code head} lacks, or null if it has none. */
    public static @Nullable String unpulled(WorkTree clone, Snapshot head) {
        String branch = clone.watchedBranch();
        Snapshot fetched = branch == null ? null : clone.fetched(branch);
        return fetched == null || clone.contains(head.commit(), fetched.commit())
                ? null
                : "The remote's " + branch + " has commits that this checkout lacks. Pull first.";
    }

    /** Reads the status from the daemon's last commit if there is one, since the daemon undoes people's edits to it. */
    private static LocalFleet of(
            SortedMap<String, SourceFile> watched,
            OutsideFiles around,
            SortedMap<String, SourceFile> status,
            @Nullable Snapshot lastWritten,
            @Nullable String unpulled) {
        SortedMap<String, SourceFile> statusFiles = lastWritten == null ? status : lastWritten.files();
        SortedMap<String, HostRecord> records = new TreeMap<>();
        RecordRecovery.choose(StatusFiles.hosts(statusFiles, RecordSignature.unchecked()))
                .forEach((name, found) -> records.put(name, found.file().record()));
        SortedMap<String, ClusterFile.Found> clusters = new TreeMap<>();
        StatusFiles.clusters(statusFiles, RecordSignature.unchecked())
                .forEach(found -> clusters.put(found.file().name(), found));
        FleetFile.Found file = StatusFiles.fleet(statusFiles, RecordSignature.unchecked());
        if (file != null && file.tooNew())
            throw CommandError.problem("A later release wrote this status. Upgrade ingot to read it.");
        return new LocalFleet(
                FleetReader.read(StatusFiles.sources(watched, status), around),
                records,
                clusters,
                DiscoveredFiles.read(statusFiles, RecordSignature.unchecked()),
                file,
                lastWritten == null ? null : lastWritten.commit(),
                unpulled);
    }

    public @Nullable FleetFile fleet() {
        return file == null ? null : file.file();
    }

    /** Returns whether the status was written for another desired state than this one, or is missing. */
    public boolean behind() {
        return file == null || !file.file().status().observedDigest().equals(FleetSummary.digest(desired, Set.of()));
    }

    public Plan plan() {
        return Plan.of(desired, records, fleet(), Instant.now());
    }

    /** Returns the problems in the fleet's documents. */
    public List<Problem> problems() {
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

    public SortedSet<String> declared() {
        SortedSet<String> names = new TreeSet<>(desired.hosts().keySet());
        names.addAll(desired.invalidHosts().keySet());
        return names;
    }

    public HostRecord recordOf(String host) {
        return records.getOrDefault(host, HostRecord.NEW);
    }

    public @Nullable Exclusion exclusionOf(String host) {
        return ExclusionLookup.filed(desired, host, recordOf(host).formerNames());
    }
}
