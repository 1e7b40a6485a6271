package ingot.git.checkout;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import ingot.fleet.read.FleetReader;
import ingot.git.Snapshot;
import ingot.git.objects.DaemonCommits;
import ingot.git.objects.FleetPath;
import ingot.git.objects.Refs;
import ingot.git.objects.Snapshots;
import java.io.IOException;
import java.util.Optional;
import java.util.regex.Pattern;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevWalk;

/** Finds the daemon's status branch among the branches of a person's clone, which has no setting that names it. */
record StatusBranches(Repository repository, FleetPath path, Upstream upstream, Snapshots.Source source) {
    private static final Pattern FLEET_SOURCE =
            Pattern.compile("(?m)(^|[{,]\\s*)[\"']?kind[\"']?\\s*:\\s*[\"']?(Host|Profile|Cluster|Fleet)\\b");

    Optional<WorkTree.StatusBranch> find() throws IOException {
        ObjectId head = Refs.tip(repository, Constants.HEAD);
        long newest = head == null ? Long.MIN_VALUE : writtenAt(head);
        WorkTree.StatusBranch found = null;
        for (String name : upstream.branchNames()) {
            if ((Constants.R_HEADS + name).equals(repository.getFullBranch())) continue;
            ObjectId tip = requireNonNull(upstream.newest(name));
            Snapshot snapshot = new Snapshots(path).of(tip, source);
            if (!hasOnlyStatus(snapshot)) continue;
            long written = writtenAt(tip);
            if (written != Long.MIN_VALUE && written >= newest) {
                newest = written;
                found = new WorkTree.StatusBranch(name, snapshot);
            }
        }
        return Optional.ofNullable(found);
    }

    /** Returns the time of the daemon's last commit in that history, or {@link Long#MIN_VALUE} if there is none. */
    private long writtenAt(ObjectId tip) throws IOException {
        try (RevWalk walk = new RevWalk(repository)) {
            ObjectId written = new DaemonCommits(path).lastWritten(walk.getObjectReader(), tip);
            return written == null ? Long.MIN_VALUE : walk.parseCommit(written).getCommitTime();
        }
    }

    private static boolean hasOnlyStatus(Snapshot snapshot) {
        return snapshot.files().containsKey("status/fleet.yaml")
                && snapshot.files().entrySet().stream()
                        .filter(file -> !file.getKey().startsWith("status/"))
                        .filter(file -> FleetReader.isYaml(file.getKey()))
                        .noneMatch(file -> FLEET_SOURCE
                                .matcher(new String(file.getValue().bytes(), UTF_8))
                                .find());
    }
}
