package ingot.git.store;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import ingot.git.Changes;
import ingot.git.GitException;
import ingot.git.GitException.Kind;
import ingot.git.GitSettings;
import ingot.git.Remote;
import ingot.git.Signing;
import ingot.git.Tips;
import ingot.git.VerifiedTips;
import ingot.git.objects.Ancestry;
import ingot.git.objects.DaemonCommits;
import ingot.git.objects.FleetPath;
import ingot.git.objects.GitMessages;
import ingot.git.objects.PackBuilder;
import ingot.git.objects.TreeEdit;
import ingot.git.transport.GitTransport;
import ingot.git.trust.DaemonSigningKey;
import ingot.git.trust.FetchVerifier;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevWalk;
import org.jspecify.annotations.Nullable;

/** Fetches from and pushes to the fleet repository, through the daemon's clone. */
public final class GitRemote implements Remote, AutoCloseable {
    private record View(Heads heads, Tips tips) {}

    private final GitSettings settings;
    private final FleetPath path;
    private final GitTransport transport;
    private final Clone clone;
    private final GitWorker worker;
    private final @Nullable Signing signing;

    private volatile @Nullable FetchVerifier verifier;
    private TipsReader tipsReader;
    private volatile @Nullable View view;

    /** The last tip that lacked the fleet's folder. It is remembered so that it is not downloaded at every poll. */
    private @Nullable ObjectId withoutFolder;

    public GitRemote(GitSettings settings, GitTransport transport, int maxPacks, @Nullable Signing signing)
            throws IOException {
        this.signing = signing;
        this.settings = settings;
        this.transport = transport;
        path = new FleetPath(settings.path());
        clone = new Clone(
                settings.dir().resolve("clone.git"),
                String.join(
                        "\n",
                        transport.shown(),
                        path.name(),
                        requireNonNullElse(settings.branch(), ""),
                        requireNonNullElse(settings.statusBranch(), "")));
        resetReaders();
        try {
            view = remembered();
        } catch (IOException | RuntimeException e) {
            if (!clone.isDamaged()) clone.damaged(e);
        }
        worker = new GitWorker(clone, transport, settings.timeout(), maxPacks);
    }

    private void resetReaders() {
        tipsReader = new TipsReader(clone, path, key());
        verifier = signing == null ? null : new FetchVerifier(signing, path, clone);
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
    public VerifiedTips verify(Tips tips, VerifiedTips.@Nullable Memory watched, VerifiedTips.Memory status) {
        View current = view;
        if (current == null) throw GitMessages.lostRace();
        String branch = current.heads().branch();
        String statusBranch = statusTarget(branch).equals(branch) ? null : statusTarget(branch);
        return requireNonNull(verifier).verify(tips, branch, statusBranch, watched, status);
    }

    /** Returns what the clone has from before a restart, or null if it has no branch. */
    private @Nullable View remembered() throws IOException {
        Map<String, ObjectId> branches = clone.branches();
        // The status branch is stored after the watched one. So if it is alone, it is the watched branch too.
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
        return worker.submit(() -> {
            try {
                if (!clone.isDamaged()) return fetchNow();
            } catch (GitException e) {
                if (!clone.isDamaged()) throw e;
            }
            clone.startAfresh();
            resetReaders();
            return fetchNow();
        });
    }

    private Tips fetchNow() throws IOException {
        Repository git = clone.repository().git();
        View current = view;
        Collection<ObjectId> have =
                current == null ? Set.of() : branches(current.heads()).values();
        ObjectId knownWithoutFolder = withoutFolder;
        Heads heads = transfer(() -> transport.fetch(git, advertised -> {
            Heads found = heads(watched(advertised), advertised.branches());
            if (!found.desired().equals(knownWithoutFolder))
                advertised.download(branches(found).values(), have);
            return found;
        }));
        // A folder that was moved or misspelt must not read as a fleet without hosts.
        if (heads.desired().equals(knownWithoutFolder) || !clone.read(reader -> path.isIn(reader, heads.desired()))) {
            withoutFolder = heads.desired();
            throw new GitException(
                    Kind.EMPTY,
                    "%s has no folder '%s' on the branch '%s'. Add it, or correct --path."
                            .formatted(transport.shown(), path.name(), GitMessages.plain(heads.branch())));
        }
        return adopt(heads);
    }

    private String watched(GitTransport.Advertisement advertised) {
        String named = settings.branch() != null ? settings.branch() : advertised.head();
        if (named != null) {
            if (advertised.branches().containsKey(named)) return named;
            throw new GitException(
                    Kind.EMPTY, "%s has no branch '%s'.".formatted(transport.shown(), GitMessages.plain(named)));
        }
        List<String> others = advertised.branches().keySet().stream()
                .filter(name -> !name.equals(settings.statusBranch()))
                .toList();
        if (others.size() == 1) return others.get(0);
        String why = others.isEmpty()
                ? "%s has no branch to watch yet."
                : "%s has several branches and no default one. Name one with --branch.";
        throw new GitException(Kind.EMPTY, why.formatted(transport.shown()));
    }

    /** Returns the name of the branch that takes the status. */
    private String statusTarget(String watched) {
        return requireNonNullElse(settings.statusBranch(), watched);
    }

    private Heads heads(String watched, Map<String, ObjectId> branches) {
        return new Heads(watched, requireNonNull(branches.get(watched)), branches.get(statusTarget(watched)));
    }

    private Map<String, ObjectId> branches(Heads heads) {
        Map<String, ObjectId> branches = new LinkedHashMap<>();
        branches.put(heads.branch(), heads.desired());
        if (heads.status() != null) branches.put(statusTarget(heads.branch()), heads.status());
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
        boolean hasStatusBranch = !statusTarget(heads.branch()).equals(heads.branch());
        return new View(heads, tipsReader.read(heads, hasStatusBranch, cached()));
    }

    /** Makes no commit if the changes leave the tree as it is, but still checks that the remote has not moved. */
    @Override
    public CompletionStage<Tips> push(Tips base, Changes changes, String message) {
        Changes fixed = changes.copy();
        return worker.submit(() -> {
            View current = view;
            if (current == null) throw GitMessages.lostRace();
            Heads heads = current.heads();
            String statusTarget = statusTarget(heads.branch());
            // The commit must go on the current tip, since garbage collection may have removed any other base.
            ObjectId parent = base.status() == null
                    ? null
                    : ObjectId.fromString(base.status().commit());
            if (!Objects.equals(parent, heads.status())) throw GitMessages.lostRace();

            ObjectId commit = commit(parent, fixed, message);
            if (commit == null) return current.tips();
            Repository git = clone.repository().git();
            return adopt(transfer(() -> {
                transport.push(git, statusTarget, parent, commit);
                return new Heads(
                        heads.branch(), statusTarget.equals(heads.branch()) ? commit : heads.desired(), commit);
            }));
        });
    }

    /** Fails with a {@link GitException} if the login may not push. This call blocks, and changes nothing. */
    public void tryPush() {
        View current = view;
        String watched = current != null ? current.heads().branch() : requireNonNullElse(settings.branch(), "main");
        transport.tryPush(clone.repository().git(), statusTarget(watched));
    }

    /** Returns the new commit, or the parent if the changes alter nothing. */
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
        ObjectId commit =
                objects.commit(tree.get(), parent, DaemonCommits.ingot(), DaemonCommits.marked(message, path), key());
        clone.repository().store(objects);
        return commit;
    }

    private Heads transfer(Callable<Heads> work) throws InterruptedIOException {
        return worker.transfer(work, damage -> {
            // Until a fetch has succeeded, the clone has no objects that a transfer relies on.
            if (view != null) clone.damaged(damage);
        });
    }

    @Override
    public void close() {
        worker.close();
        clone.close();
    }
}
