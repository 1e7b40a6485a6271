package ingot.cli.decision;

import ingot.cli.CommandError;
import ingot.cli.repo.LocalFleet;
import ingot.fleet.source.SourceFile;
import ingot.git.Changes;
import ingot.git.GitException;
import ingot.git.Snapshot;
import ingot.git.checkout.WorkTree;
import ingot.status.FleetStatus;
import ingot.status.Text;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * Commits a person's decision. It reads the fleet as it is committed, commits to the branch on which the daemon looks
 * for that decision, and pushes.
 */
public final class DecisionCommitter implements AutoCloseable {
    /** The flags of the commands that decide about hosts. */
    static final class Flags {
        @Option(names = "-C", paramLabel = "DIR", description = "The fleet's folder (default: the current one).")
        private Path dir = Path.of(".");

        @Option(names = "--no-push", description = "Only commit: neither fetch nor push.")
        private boolean noPush;

        DecisionCommitter open(PrintWriter out) {
            return DecisionCommitter.open(dir, !noPush, out);
        }
    }

    public final LocalFleet fleet;
    final Snapshot head;
    final WorkTree.@Nullable StatusBranch statusBranch;

    private final WorkTree clone;
    private final boolean online;
    private final PrintWriter out;

    private DecisionCommitter(WorkTree clone, boolean online, PrintWriter out) {
        this.clone = clone;
        this.online = online;
        this.out = out;
        if (online) {
            clone.fetch();
            clone.fastForward();
        }
        Snapshot tip = clone.head();
        if (tip == null) throw CommandError.problem("This clone has no commit yet.");
        head = tip;
        statusBranch = clone.statusBranch();
        String unpulled = LocalFleet.unpulled(clone, head);
        // The checked-out status is an old one, so the decision might no longer fit the fleet.
        if (online && statusBranch == null && unpulled != null) throw CommandError.problem(unpulled);
        fleet = LocalFleet.at(clone, head, statusBranch);
    }

    public static DecisionCommitter open(Path dir, boolean online, PrintWriter out) {
        WorkTree clone = LocalFleet.cloneAt(dir);
        try {
            return new DecisionCommitter(clone, online, out);
        } catch (RuntimeException e) {
            clone.close();
            throw e;
        }
    }

    /** Returns the fleet as it would be if the watched branch had these files. */
    LocalFleet with(SortedMap<String, SourceFile> files) {
        return LocalFleet.at(clone, new Snapshot(head.commit(), files, head.around()), statusBranch);
    }

    /** Commits to the status branch if there is one, and otherwise to the checked-out branch. */
    void commitBesideStatus(Changes changes, String message) {
        commit(statusBranch == null ? clone.branch() : statusBranch.name(), changes, message);
    }

    void commitToWatchedBranch(Changes changes, String message) {
        commit(clone.branch(), changes, message);
    }

    private void commit(String branch, Changes changes, String message) {
        if (changes.isEmpty()) return;
        FleetStatus status =
                fleet.fleet() == null ? FleetStatus.NONE : fleet.fleet().status();
        if (status.trust() != null && !clone.signs()) {
            throw CommandError.problem(
                    "This fleet takes only signed commits, and your Git is not set to sign, so nothing was"
                            + " committed. Set user.signingKey (and gpg.format for SSH), then: git config commit.gpgSign true");
        }
        clone.commitOn(branch, changes, message);
        String done = "Committed \"%s\" to %s".formatted(message.split("\n", 2)[0], branch);
        try {
            if (online) clone.push(branch);
        } catch (GitException e) {
            throw CommandError.problem(done + ", but did not push it. " + e.getMessage());
        }
        out.println(Text.plain(done + (online ? ", and pushed it." : ". It takes effect once you push that branch.")));
        if (!status.refusals().isEmpty()) out.println("The daemon may ignore your commit until this is resolved:");
        status.refusals().forEach(refusal -> out.println(Text.plain(refusal.sentences())));
    }

    @Override
    public void close() {
        clone.close();
    }
}
