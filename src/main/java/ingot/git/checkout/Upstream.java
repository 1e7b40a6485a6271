package ingot.git.checkout;

import static java.util.Objects.requireNonNull;

import ingot.git.GitException;
import ingot.git.objects.DaemonCommits;
import ingot.git.objects.Refs;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevSort;
import org.eclipse.jgit.revwalk.RevWalk;
import org.jspecify.annotations.Nullable;

/**
 * The remote of a person's clone: compares local branches with the remote's, fetches, and pushes. Only the fetch and
 * the push contact the remote, and everything else goes by the last fetch.
 */
final class Upstream {
    private static final int MAX_PUSHES = 10;

    private final Repository repository;
    private final GitProgram git;
    private final Committer committer;

    Upstream(Repository repository, GitProgram git, Committer committer) {
        this.repository = repository;
        this.git = git;
        this.committer = committer;
    }

    /** Returns the name of the checked-out branch's remote, else of the only remote, else origin. */
    private String remote() throws IOException {
        Set<String> remotes = repository.getRemoteNames();
        String tracked = repository.getConfig().getString("branch", repository.getBranch(), "remote");
        if (tracked != null && remotes.contains(tracked)) return tracked;
        return remotes.size() == 1 ? remotes.iterator().next() : Constants.DEFAULT_REMOTE_NAME;
    }

    String tracking(String branch) throws IOException {
        return Constants.R_REMOTES + remote() + "/" + branch;
    }

    Set<String> branchNames() throws IOException {
        Set<String> names = new TreeSet<>();
        for (String prefix : List.of(Constants.R_HEADS, tracking(""))) {
            for (Ref ref : repository.getRefDatabase().getRefsByPrefix(prefix)) {
                if (!ref.isSymbolic()) names.add(ref.getName().substring(prefix.length()));
            }
        }
        return names;
    }

    /**
     * Returns the local tip if it only adds people's commits to the remote's branch, and otherwise the remote's tip. If
     * only one side has the branch, returns that side's tip, and null if neither has.
     */
    @Nullable
    ObjectId newest(String branch) throws IOException {
        ObjectId local = Refs.tip(repository, Constants.R_HEADS + branch);
        ObjectId theirs = Refs.tip(repository, tracking(branch));
        if (local == null || theirs == null) return local == null ? theirs : local;
        try (RevWalk walk = new RevWalk(repository)) {
            boolean ahead = walk.isMergedInto(walk.parseCommit(theirs), walk.parseCommit(local));
            return ahead && unpushed(branch).stream().noneMatch(DaemonCommits::isByIngot) ? local : theirs;
        }
    }

    Optional<String> watchedBranch() throws IOException {
        List<String> names = new ArrayList<>(List.of(requireNonNull(repository.getBranch())));
        Ref head = repository.exactRef(tracking(Constants.HEAD));
        if (head != null && head.isSymbolic())
            names.add(head.getTarget().getName().substring(tracking("").length()));
        names.addAll(List.of("main", "master"));
        for (String name : names) {
            if (Refs.tip(repository, tracking(name)) != null) return Optional.of(name);
        }
        return Optional.empty();
    }

    void fastForward(String branch) throws IOException {
        ObjectId local = Refs.tip(repository, Constants.R_HEADS + branch);
        ObjectId theirs = Refs.tip(repository, tracking(branch));
        if (local == null || theirs == null || !unpushed(branch).isEmpty()) return;
        git.checkOut(local, theirs);
        git.moveRef(Constants.R_HEADS + branch, local, theirs);
    }

    /** Returns the commits of the local branch that the remote's lacks, oldest first. */
    private List<RevCommit> unpushed(String branch) throws IOException {
        ObjectId local = Refs.tip(repository, Constants.R_HEADS + branch);
        ObjectId theirs = Refs.tip(repository, tracking(branch));
        List<RevCommit> commits = new ArrayList<>();
        if (local == null) return commits;
        try (RevWalk walk = new RevWalk(repository)) {
            walk.sort(RevSort.TOPO);
            walk.sort(RevSort.REVERSE, true);
            walk.markStart(walk.parseCommit(local));
            if (theirs != null) walk.markUninteresting(walk.parseCommit(theirs));
            for (RevCommit commit = walk.next(); commit != null; commit = walk.next()) commits.add(commit);
        }
        return commits;
    }

    /**
     * Returns a tip that has the branch's unpushed commits on top of the remote's tip, or null if there is no such
     * branch. No ref is moved.
     */
    @Nullable
    ObjectId caughtUp(String branch) throws IOException {
        ObjectId tip = newest(branch);
        if (tip == null || tip.equals(Refs.tip(repository, Constants.R_HEADS + branch))) return tip;
        for (RevCommit commit : unpushed(branch)) {
            // If the remote lacks a commit of the daemon's, someone removed it there on purpose.
            if (!DaemonCommits.isByIngot(commit)) tip = committer.redo(commit, tip, branch);
        }
        return tip;
    }

    void fetch() throws IOException {
        if (repository.getConfig().getString("remote", remote(), "url") == null)
            throw WorkTree.refused("This clone has no remote '%s'.".formatted(remote()));
        git.fetch(remote(), tracking(""));
    }

    /** Pushes a branch as {@link WorkTree#push} describes. */
    void push(String branch) throws IOException {
        String ref = Constants.R_HEADS + branch;
        boolean checkedOut = ref.equals(repository.getFullBranch());
        fetch();
        for (int pushes = 1; ; pushes++) {
            List<RevCommit> unpushed = unpushed(branch);
            if (unpushed.isEmpty()) return;
            if (checkedOut && !committer.madeAll(unpushed)) {
                throw WorkTree.refused(
                        "The branch '%s' has other commits that the remote lacks. Push it yourself.".formatted(branch));
            }
            ObjectId local = requireNonNull(Refs.tip(repository, ref));
            ObjectId theirs = Refs.tip(repository, tracking(branch));
            ObjectId tip = requireNonNull(caughtUp(branch));
            if (checkedOut) git.checkOut(local, tip);
            git.moveRef(ref, local, tip);
            try {
                git.push(remote(), tip, branch);
            } catch (GitException e) {
                fetch();
                boolean lostRace = !Objects.equals(theirs, Refs.tip(repository, tracking(branch)));
                if (!lostRace || pushes == MAX_PUSHES) throw e;
                continue;
            }
            // In a single-branch clone, git does not move the remote-tracking ref of another branch by itself.
            git.moveRef(tracking(branch), Refs.tip(repository, tracking(branch)), tip);
            return;
        }
    }
}
