package ingot.git.checkout;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import ingot.git.GitException;
import ingot.git.GitException.Kind;
import ingot.git.objects.DaemonCommits;
import ingot.git.objects.GitMessages;
import ingot.git.objects.PackBuilder;
import ingot.git.objects.Refs;
import ingot.git.transport.GitTransport;
import ingot.git.transport.LocalAccess;
import ingot.git.transport.RepositoryUrl;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.jgit.dircache.DirCacheCheckout;
import org.eclipse.jgit.errors.CheckoutConflictException;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.merge.MergeStrategy;
import org.eclipse.jgit.merge.ThreeWayMerger;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevSort;
import org.eclipse.jgit.revwalk.RevWalk;
import org.jspecify.annotations.Nullable;

/**
 * The remote of a person's clone. Only their own {@code git} knows their credential helpers, agents and proxies, so it
 * does the talking, except to a local path.
 */
final class Upstream {
    private static final int MAX_PUSHES = 10;
    private static final Duration LOCAL_TIMEOUT = Duration.ofMinutes(1);
    private static final Pattern USER_INFO = Pattern.compile("://\\S*@");

    private final Repository git;

    private final CommitMaker maker;
    private final Set<ObjectId> made;

    /** {@code made} holds the commits that this process has made; those redone join them. */
    Upstream(Repository git, CommitMaker maker, Set<ObjectId> made) {
        this.git = git;
        this.maker = maker;
        this.made = made;
    }

    /** That of the checked-out branch, else the only one, else origin. */
    private String remote() throws IOException {
        Set<String> remotes = git.getRemoteNames();
        String tracked = git.getConfig().getString("branch", git.getBranch(), "remote");
        if (tracked != null && remotes.contains(tracked)) return tracked;
        return remotes.size() == 1 ? remotes.iterator().next() : Constants.DEFAULT_REMOTE_NAME;
    }

    String tracking(String branch) throws IOException {
        return Constants.R_REMOTES + remote() + "/" + branch;
    }

    Set<String> branchNames() throws IOException {
        Set<String> names = new TreeSet<>();
        for (String prefix : List.of(Constants.R_HEADS, tracking(""))) {
            for (Ref ref : git.getRefDatabase().getRefsByPrefix(prefix)) {
                if (!ref.isSymbolic()) names.add(ref.getName().substring(prefix.length()));
            }
        }
        return names;
    }

    /** The remote's tip, unless the local branch only adds people's commits to it. */
    @Nullable
    ObjectId newest(String branch) throws IOException {
        ObjectId local = Refs.tip(git, Constants.R_HEADS + branch);
        ObjectId theirs = Refs.tip(git, tracking(branch));
        if (local == null || theirs == null) return local == null ? theirs : local;
        try (RevWalk walk = new RevWalk(git)) {
            boolean ahead = walk.isMergedInto(walk.parseCommit(theirs), walk.parseCommit(local));
            return ahead && unpushed(branch).stream().noneMatch(DaemonCommits::isByIngot) ? local : theirs;
        }
    }

    Optional<String> watchedBranch() throws IOException {
        List<String> names = new ArrayList<>(List.of(requireNonNull(git.getBranch())));
        Ref head = git.exactRef(tracking(Constants.HEAD));
        if (head != null && head.isSymbolic())
            names.add(head.getTarget().getName().substring(tracking("").length()));
        names.addAll(List.of("main", "master"));
        for (String name : names) {
            if (Refs.tip(git, tracking(name)) != null) return Optional.of(name);
        }
        return Optional.empty();
    }

    void fastForward(String branch) throws IOException {
        ObjectId local = Refs.tip(git, Constants.R_HEADS + branch);
        ObjectId theirs = Refs.tip(git, tracking(branch));
        if (local == null || theirs == null || !unpushed(branch).isEmpty()) return;
        checkOut(local, theirs);
        Refs.move(git, Constants.R_HEADS + branch, local, theirs);
    }

    /** Oldest first. */
    private List<RevCommit> unpushed(String branch) throws IOException {
        ObjectId local = Refs.tip(git, Constants.R_HEADS + branch);
        ObjectId theirs = Refs.tip(git, tracking(branch));
        List<RevCommit> commits = new ArrayList<>();
        if (local == null) return commits;
        try (RevWalk walk = new RevWalk(git)) {
            walk.sort(RevSort.TOPO);
            walk.sort(RevSort.REVERSE, true);
            walk.markStart(walk.parseCommit(local));
            if (theirs != null) walk.markUninteresting(walk.parseCommit(theirs));
            for (RevCommit commit = walk.next(); commit != null; commit = walk.next()) commits.add(commit);
        }
        return commits;
    }

    /** A tip with the branch's unpushed commits on top of the remote's. Moves no ref. */
    @Nullable
    ObjectId caughtUp(String branch) throws IOException {
        ObjectId tip = newest(branch);
        if (tip == null || tip.equals(Refs.tip(git, Constants.R_HEADS + branch))) return tip;
        for (RevCommit commit : unpushed(branch)) {
            // One of the daemon's that the remote lacks was taken out on purpose.
            if (!DaemonCommits.isByIngot(commit)) tip = redo(commit, tip, branch);
        }
        return tip;
    }

    private ObjectId redo(RevCommit commit, ObjectId onto, String branch) throws IOException {
        try (RevWalk walk = new RevWalk(git);
                ObjectInserter inserter = git.newObjectInserter()) {
            var merger = (ThreeWayMerger) MergeStrategy.RESOLVE.newMerger(inserter, git.getConfig());
            if (commit.getParentCount() == 1) merger.setBase(commit.getParent(0));
            if (commit.getParentCount() != 1 || !merger.merge(onto, commit)) {
                throw WorkTree.refused("The unpushed commit %s does not fit on the remote's %s. Rebase or drop it."
                        .formatted(commit.abbreviate(8).name(), branch));
            }
            if (merger.getResultTreeId().equals(walk.parseCommit(onto).getTree())) return onto;
            // It may be someone else's, which a force-push took out of the remote.
            if (maker.signs() && !made.contains(commit)) {
                throw WorkTree.refused(
                        "The unpushed commit %s on %s would have to be signed again. Review it, and rebase or drop it."
                                .formatted(commit.abbreviate(8).name(), branch));
            }
            inserter.flush();
            return maker.commit(
                    new PackBuilder(),
                    merger.getResultTreeId(),
                    onto,
                    commit.getAuthorIdent(),
                    commit.getFullMessage());
        }
    }

    void fetch() throws IOException {
        GitTransport link = localLink();
        if (link == null) {
            run("fetch", "--quiet", "--prune", "--", remote(), "+refs/heads/*:" + tracking("*"));
            return;
        }
        List<Ref> known = git.getRefDatabase().getRefsByPrefix(tracking(""));
        Map<String, ObjectId> branches = link.fetch(git, advertised -> {
            advertised.download(
                    advertised.branches().values(),
                    known.stream().map(Ref::getObjectId).toList());
            return advertised.branches();
        });
        for (Ref ref : known) {
            boolean gone =
                    !branches.containsKey(ref.getName().substring(tracking("").length()));
            if (gone && !ref.isSymbolic()) Refs.move(git, ref.getName(), null);
        }
        for (var branch : branches.entrySet()) Refs.move(git, tracking(branch.getKey()), branch.getValue());
    }

    /** On the checked-out branch, only the commits that this process made may go. */
    void push(String branch) throws IOException {
        String ref = Constants.R_HEADS + branch;
        boolean checkedOut = ref.equals(git.getFullBranch());
        fetch();
        for (int pushes = 1; ; pushes++) {
            List<RevCommit> unpushed = unpushed(branch);
            if (unpushed.isEmpty()) return;
            if (checkedOut && !made.containsAll(unpushed)) {
                throw WorkTree.refused(
                        "%s has other commits that the remote lacks. Push it yourself.".formatted(branch));
            }
            ObjectId local = requireNonNull(Refs.tip(git, ref));
            ObjectId theirs = Refs.tip(git, tracking(branch));
            boolean allOwn = made.containsAll(unpushed);
            ObjectId tip = requireNonNull(caughtUp(branch));
            if (checkedOut) checkOut(local, tip);
            Refs.move(git, ref, local, tip);
            if (allOwn) made.addAll(unpushed(branch));
            try {
                send(branch, theirs, tip);
                return;
            } catch (GitException e) {
                fetch();
                boolean raced = e.kind() == Kind.LOST_RACE || !Objects.equals(theirs, Refs.tip(git, tracking(branch)));
                if (!raced || pushes == MAX_PUSHES) throw e;
            }
        }
    }

    private void checkOut(ObjectId from, ObjectId to) throws IOException {
        if (from.equals(to)) return;
        if (localLink() == null) {
            // Their git knows their line endings and filters too.
            run("update-index", "-q", "--refresh");
            run("read-tree", "-m", "-u", from.name(), to.name());
            return;
        }
        try (RevWalk walk = new RevWalk(git)) {
            var checkout = new DirCacheCheckout(
                    git,
                    walk.parseCommit(from).getTree(),
                    git.lockDirCache(),
                    walk.parseCommit(to).getTree());
            checkout.setFailOnConflict(true);
            checkout.checkout();
        } catch (CheckoutConflictException e) {
            throw WorkTree.refused("The remote changed %s, which you have changed too. Pull, then push."
                    .formatted(GitMessages.plain(String.join(", ", e.getConflictingFiles()))));
        }
    }

    private void send(String branch, @Nullable ObjectId expected, ObjectId tip) throws IOException {
        GitTransport link = localLink();
        if (link == null)
            run("push", "--quiet", "--no-follow-tags", "--", remote(), tip.name() + ":" + Constants.R_HEADS + branch);
        else link.push(git, branch, expected, tip);
        Refs.move(git, tracking(branch), tip);
    }

    private @Nullable GitTransport localLink() throws IOException {
        String url = git.getConfig().getString("remote", remote(), "url");
        if (url == null) throw WorkTree.refused("This clone has no remote %s.".formatted(remote()));
        boolean local = url.startsWith("/") || url.startsWith("file:///");
        if (!local || git.getConfig().getString("remote", remote(), "pushurl") != null) return null;
        RepositoryUrl address = RepositoryUrl.parse(url);
        return new GitTransport(address, LOCAL_TIMEOUT, () -> new LocalAccess(address));
    }

    /** Without a timeout, since it may be waiting for the person's password. */
    private void run(String... arguments) throws IOException {
        Process process = new ProcessBuilder(
                        Stream.concat(Stream.of("git"), Stream.of(arguments)).toList())
                .directory(git.getWorkTree())
                .redirectInput(ProcessBuilder.Redirect.INHERIT)
                .redirectErrorStream(true)
                .start();
        try (InputStream output = process.getInputStream()) {
            String said =
                    USER_INFO.matcher(new String(output.readAllBytes(), UTF_8)).replaceAll("://");
            if (process.waitFor() != 0) {
                throw WorkTree.refused(
                        "git %s failed: %s".formatted(arguments[0], GitMessages.sentence(GitMessages.plain(said))));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        } finally {
            process.destroy();
        }
    }
}
