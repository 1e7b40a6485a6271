package ingot.git.store;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import ingot.git.Changes;
import ingot.git.GitException;
import ingot.git.GitException.Kind;
import ingot.git.GitSettings;
import ingot.git.Remote;
import ingot.git.Signing;
import ingot.git.Snapshot;
import ingot.git.Tips;
import ingot.git.VerifiedTips;
import ingot.git.objects.Ancestry;
import ingot.git.objects.DaemonCommits;
import ingot.git.objects.FleetPath;
import ingot.git.objects.GitMessages;
import ingot.git.objects.PackBuilder;
import ingot.git.objects.Snapshots;
import ingot.git.objects.TreeEdit;
import ingot.git.transport.GitTransport;
import ingot.git.trust.CommitVerifier;
import ingot.git.trust.DaemonSigningKey;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevWalk;
import org.jspecify.annotations.Nullable;

/** The fleet repository, through the clone. Fetches and pushes take turns on one thread. */
public final class GitRemote implements Remote, AutoCloseable {

    /**
     * A transfer that is still moving outlives its stage by this factor, or a first fetch that takes longer than the
     * timeout would start over for ever.
     */
    private static final int PATIENCE = 20;

    /** A watched branch, its tip, and the status branch's tip where there is one. */
    private record Heads(
            String branch, ObjectId desired, @Nullable ObjectId status) {}

    private record View(Heads heads, Tips tips) {}

    private final GitSettings settings;
    private final FleetPath path;
    private final GitTransport link;
    private final Clone clone;
    private final ExecutorService thread = Executors.newSingleThreadExecutor(GitThreads.named("ingot-git"));
    private final GarbageCollection housekeeper;
    private final Set<CompletableFuture<Tips>> pending = ConcurrentHashMap.newKeySet();

    private final @Nullable Signing signing;

    private volatile @Nullable CommitVerifier vetter;
    private DaemonCommits history;
    private Snapshots desiredSnapshots;
    private Snapshots statusSnapshots;
    private Snapshots writtenSnapshots;
    private volatile @Nullable View view;

    /** The last tip that lacked the fleet's folder, so that it is not downloaded at every poll. */
    private @Nullable ObjectId withoutFolder;

    public GitRemote(GitSettings settings, GitTransport link, int maxPacks, @Nullable Signing signing)
            throws IOException {
        this.signing = signing;
        this.settings = settings;
        this.link = link;
        path = new FleetPath(settings.path());
        clone = new Clone(
                settings.dir().resolve("clone.git"),
                String.join(
                        "\n",
                        link.shown(),
                        path.name(),
                        requireNonNullElse(settings.branch(), ""),
                        requireNonNullElse(settings.statusBranch(), "")));
        forget();
        try {
            view = remembered();
        } catch (IOException | RuntimeException e) {
            if (!clone.isDamaged()) clone.damaged(e);
        }

        housekeeper = new GarbageCollection(clone, thread, maxPacks);
    }

    private void forget() {
        history = new DaemonCommits(path, key());
        vetter = signing == null ? null : new CommitVerifier(signing, path, clone);
        writtenSnapshots = new Snapshots(path);
        desiredSnapshots = new Snapshots(path);
        statusSnapshots = new Snapshots(path);
        view = null;
    }

    private @Nullable DaemonSigningKey key() {
        return signing == null ? null : signing.key();
    }

    @Override
    public boolean wantsSignatures() {
        return signing != null;
    }

    @Override
    public VerifiedTips vet(Tips tips, VerifiedTips.@Nullable Memory watched, VerifiedTips.Memory status) {
        View current = view;
        if (current == null) throw GitMessages.lostRace();
        String branch = current.heads().branch();
        String statusBranch = target(branch).equals(branch) ? null : target(branch);
        return requireNonNull(vetter).vet(tips, branch, statusBranch, watched, status);
    }

    private @Nullable View remembered() throws IOException {
        Map<String, ObjectId> branches = clone.branches();
        // The status branch is written last, so it is alone only if it is the watched one too.
        for (String name : branches.keySet()) {
            if (branches.size() == 1 || !name.equals(settings.statusBranch())) return view(heads(name, branches));
        }
        return null;
    }

    public boolean contains(String tip, String commit) {
        return clone.read(reader -> Ancestry.contains(reader, tip, commit));
    }

    @Override
    public @Nullable Tips cached() {
        View current = view;
        return current == null ? null : current.tips();
    }

    @Override
    public CompletionStage<Tips> fetch() {
        return submit(() -> {
            try {
                if (!clone.isDamaged()) return fetchNow();
            } catch (GitException e) {
                if (!clone.isDamaged()) throw e;
            }
            clone.startAfresh();
            forget();
            return fetchNow();
        });
    }

    private Tips fetchNow() throws IOException {
        Repository git = clone.repository().git();
        View current = view;
        Collection<ObjectId> have =
                current == null ? Set.of() : branches(current.heads()).values();
        ObjectId useless = withoutFolder;
        Heads heads = transfer(() -> link.fetch(git, advertised -> {
            Heads found = heads(watched(advertised), advertised.branches());
            if (!found.desired().equals(useless))
                advertised.download(branches(found).values(), have);
            return found;
        }));
        // A folder that was moved or misspelt must not read as a fleet without hosts.
        if (heads.desired().equals(useless) || !clone.read(reader -> path.isIn(reader, heads.desired()))) {
            withoutFolder = heads.desired();
            throw new GitException(
                    Kind.EMPTY,
                    "%s has no folder %s on %s. Add it, or correct --path."
                            .formatted(link.shown(), path.name(), GitMessages.plain(heads.branch())));
        }
        return adopt(heads);
    }

    private String watched(GitTransport.Advertisement advertised) {
        String named = settings.branch() != null ? settings.branch() : advertised.head();
        if (named != null) {
            if (advertised.branches().containsKey(named)) return named;
            throw new GitException(
                    Kind.EMPTY, "%s has no branch %s.".formatted(link.shown(), GitMessages.plain(named)));
        }
        List<String> others = advertised.branches().keySet().stream()
                .filter(name -> !name.equals(settings.statusBranch()))
                .toList();
        if (others.size() == 1) return others.get(0);
        String why = others.isEmpty()
                ? "%s has no branch to watch yet."
                : "%s has several branches and no default one. Name one with --branch.";
        throw new GitException(Kind.EMPTY, why.formatted(link.shown()));
    }

    private String target(String watched) {
        return requireNonNullElse(settings.statusBranch(), watched);
    }

    private Heads heads(String watched, Map<String, ObjectId> branches) {
        return new Heads(watched, requireNonNull(branches.get(watched)), branches.get(target(watched)));
    }

    private Map<String, ObjectId> branches(Heads heads) {
        Map<String, ObjectId> branches = new LinkedHashMap<>();
        branches.put(heads.branch(), heads.desired());
        if (heads.status() != null) branches.put(target(heads.branch()), heads.status());
        return branches;
    }

    private Tips adopt(Heads heads) throws IOException {
        View current = view;
        if (current != null && current.heads().equals(heads)) return current.tips();
        View next = view(heads);
        clone.remember(branches(heads));
        view = next;
        return next.tips();
    }

    private View view(Heads heads) {
        Map<String, Snapshot> made = new HashMap<>();
        Tips before = cached();
        if (before != null) {
            Stream.of(before.desired(), before.status(), before.lastWritten())
                    .filter(Objects::nonNull)
                    .forEach(snapshot -> made.put(snapshot.commit(), snapshot));
        }
        BiFunction<Snapshots, ObjectId, Snapshot> snapshot =
                (line, commit) -> made.computeIfAbsent(commit.name(), name -> line.of(commit, clone.hold(commit)));
        Snapshots statusLine = target(heads.branch()).equals(heads.branch()) ? desiredSnapshots : statusSnapshots;
        return clone.read(reader -> {
            ObjectId status = heads.status();
            ObjectId written = status == null ? null : history.lastWritten(reader, status);
            return new View(
                    heads,
                    new Tips(
                            snapshot.apply(desiredSnapshots, heads.desired()),
                            history.revision(reader, heads.desired()).name(),
                            status == null ? null : snapshot.apply(statusLine, status),
                            written == null
                                    ? null
                                    : signing == null ? snapshot.apply(statusLine, written) : apart(written, before)));
        });
    }

    /** Never listed from its difference to an untrusted tree, which may be malformed so as to hide a record. */
    private Snapshot apart(ObjectId written, @Nullable Tips before) {
        Snapshot known = before == null ? null : before.lastWritten();
        return known != null && known.commit().equals(written.name())
                ? known
                : writtenSnapshots.of(written, clone.hold(written));
    }

    /** Changes that leave the tree as it is make no commit, but the remote is still checked. */
    @Override
    public CompletionStage<Tips> push(Tips base, Changes changes, String message) {
        Changes fixed = changes.copy();
        return submit(() -> {
            View current = view;
            if (current == null) throw GitMessages.lostRace();
            Heads heads = current.heads();
            String target = target(heads.branch());
            // Only what the clone's refs reach is sure to be there to build on.
            ObjectId parent = base.status() == null
                    ? null
                    : ObjectId.fromString(base.status().commit());
            if (!Objects.equals(parent, heads.status())) throw GitMessages.lostRace();

            ObjectId commit = commit(parent, fixed, message);
            if (commit == null) return current.tips();
            Repository git = clone.repository().git();
            return adopt(transfer(() -> {
                link.push(git, target, parent, commit);
                return new Heads(heads.branch(), target.equals(heads.branch()) ? commit : heads.desired(), commit);
            }));
        });
    }

    private @Nullable ObjectId commit(@Nullable ObjectId parent, Changes changes, String message) throws IOException {
        if (parent == null && changes.written().isEmpty()) return null;
        PackBuilder objects = new PackBuilder();
        Optional<ObjectId> tree = clone.read(reader -> {
            try (RevWalk walk = new RevWalk(reader)) {
                ObjectId before =
                        parent == null ? null : walk.parseCommit(parent).getTree();
                return Optional.of(TreeEdit.apply(reader, before, changes, path::resolve, objects))
                        .filter(after -> !after.equals(before));
            }
        });
        if (tree.isEmpty()) return parent;
        ObjectId commit = objects.commit(tree.get(), parent, DaemonCommits.ingot(), history.marked(message), key());
        clone.repository().store(objects);
        return commit;
    }

    /** On a thread that can be left behind, since not every wait inside JGit has a timeout. It only adds objects. */
    private Heads transfer(Callable<Heads> work) throws InterruptedIOException {
        FutureTask<Heads> transfer = new FutureTask<>(work);
        GitThreads.named("ingot-git-transfer").newThread(transfer).start();
        try {
            return transfer.get(settings.timeout().toMillis() * PATIENCE, TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            if (view != null && GitMessages.isDamage(e)) clone.damaged(e);
            throw GitException.of(e);
        } catch (TimeoutException e) {
            throw link.timedOut();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("ingot is stopping");
        } finally {
            transfer.cancel(true);
        }
    }

    @SuppressWarnings("CollectionUndefinedEquality") // Identity is what is meant.
    private CompletionStage<Tips> submit(Callable<Tips> work) {
        CompletableFuture<Tips> result = new CompletableFuture<>();
        pending.add(result);
        try {
            thread.execute(() -> {
                try {
                    // A push whose caller has given up must not start.
                    if (!result.isDone()) result.complete(work.call());
                } catch (Exception | Error e) {
                    result.completeExceptionally(e);
                }
                // After failures too, since each refused push leaves a pack.
                housekeeper.check();
            });
        } catch (RejectedExecutionException e) {
            result.completeExceptionally(closed());
        }
        return result.orTimeout(settings.timeout().toMillis(), TimeUnit.MILLISECONDS)
                .handle((tips, error) -> {
                    pending.remove(result);
                    if (error == null) return tips;
                    if (error instanceof GitException known) throw known;
                    if (error instanceof TimeoutException) throw link.timedOut();
                    throw new GitException(
                            Kind.UNREACHABLE,
                            "Can't update the daemon's clone: " + GitMessages.sentence(GitMessages.rootText(error)));
                });
    }

    private static GitException closed() {
        return new GitException(Kind.UNREACHABLE, "ingot is stopping.");
    }

    @Override
    public void close() {
        housekeeper.close();
        thread.shutdownNow();
        pending.forEach(result -> result.completeExceptionally(closed()));
        GitThreads.await(thread);
        clone.close();
    }
}
