package ingot.git.store;

import ingot.git.Snapshot;
import ingot.git.Tips;
import ingot.git.objects.DaemonCommits;
import ingot.git.objects.FleetPath;
import ingot.git.objects.Snapshots;
import ingot.git.trust.DaemonSigningKey;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.ObjectId;
import org.jspecify.annotations.Nullable;

/** Reads {@link Tips} from the clone. It builds on what it read before, so a new clone needs a new reader. */
final class TipsReader {
    private final Clone clone;
    private final boolean signed;
    private final DaemonCommits daemonCommits;
    private final Snapshots desiredSnapshots;
    private final Snapshots statusSnapshots;
    private final Snapshots writtenSnapshots;

    TipsReader(Clone clone, FleetPath path, @Nullable DaemonSigningKey key) {
        this.clone = clone;
        signed = key != null;
        daemonCommits = new DaemonCommits(path, key);
        desiredSnapshots = new Snapshots(path);
        statusSnapshots = new Snapshots(path);
        writtenSnapshots = new Snapshots(path);
    }

    /** Returns the tips at those heads, reusing each snapshot of {@code before} whose commit is still wanted. */
    Tips read(Heads heads, boolean hasStatusBranch, @Nullable Tips before) {
        Map<String, Snapshot> made = new HashMap<>();
        if (before != null) {
            Stream.of(before.desired(), before.status(), before.lastWritten())
                    .filter(Objects::nonNull)
                    .forEach(snapshot -> made.put(snapshot.commit(), snapshot));
        }
        BiFunction<Snapshots, ObjectId, Snapshot> snapshot =
                (series, commit) -> made.computeIfAbsent(commit.name(), name -> series.of(commit, clone.pin(commit)));
        Snapshots ofStatus = hasStatusBranch ? statusSnapshots : desiredSnapshots;
        return clone.read(reader -> {
            ObjectId status = heads.status();
            ObjectId written = status == null ? null : daemonCommits.lastWritten(reader, status);
            return new Tips(
                    snapshot.apply(desiredSnapshots, heads.desired()),
                    daemonCommits.revision(reader, heads.desired()).name(),
                    status == null ? null : snapshot.apply(ofStatus, status),
                    written == null
                            ? null
                            : signed ? signedSnapshot(written, before) : snapshot.apply(ofStatus, written));
        });
    }

    /**
     * Returns the snapshot of a commit that the daemon signed. Its files are never listed from the difference to an
     * untrusted tree, since that tree may be malformed so as to hide a record.
     */
    private Snapshot signedSnapshot(ObjectId written, @Nullable Tips before) {
        Snapshot known = before == null ? null : before.lastWritten();
        return known != null && known.commit().equals(written.name())
                ? known
                : writtenSnapshots.of(written, clone.pin(written));
    }
}
