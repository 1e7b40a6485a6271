package ingot.git.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.fleet.Digests;
import ingot.git.Changes;
import ingot.git.Journal;
import ingot.git.objects.DaemonCommits;
import ingot.git.objects.FleetPath;
import ingot.git.objects.GitMessages;
import ingot.git.objects.PackBuilder;
import ingot.git.objects.TreeEdit;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.logging.Logger;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.storage.pack.PackConfig;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.jspecify.annotations.Nullable;

/**
 * Stores the journal as one commit without parents, in a repository of its own. Being separate from the clone, the
 * journal shares neither its damage nor its garbage collection, and is never sent to a remote.
 */
public final class GitJournal implements Journal, AutoCloseable {
    static final int MAX_PACKS = 128;

    private static final Logger LOG = Logger.getLogger(GitJournal.class.getName());
    private static final String REF = "refs/ingot/journal";
    private static final String FORMAT = "ingot journal 1";

    private record Write(Changes changes, CompletableFuture<Void> done) {}

    private final Path dir;
    private final ExecutorService thread = Executors.newSingleThreadExecutor(GitThreads.named("ingot-journal"));
    private final List<Write> waiting = new ArrayList<>();
    private final Map<String, String> files = new HashMap<>();
    private BareRepository repository;

    /** The tree that is on disk, or null if the next write must store every file. */
    private @Nullable ObjectId tree;

    private int packs;

    public GitJournal(Path dir) throws IOException {
        this.dir = dir;
        repository = new BareRepository(dir);
        packs = repository.packs().size();
        String format;
        try {
            format = read();
        } catch (IOException | RuntimeException damage) {
            repository.close();
            BareRepository.setAside(dir, damage);
            files.clear();
            repository = new BareRepository(dir);
            return;
        }
        if (!format.equals(FORMAT)) {
            repository.close();
            throw new IOException(
                    "its journal is of another version of ingot (%s)".formatted(GitMessages.plain(format)));
        }
    }

    /** Loads the files if the journal has this release's format, and returns the format that it has. */
    private String read() throws IOException {
        Ref ref = repository.git().exactRef(REF);
        if (ref == null) {
            if (Files.exists(dir.resolve(REF))) throw new IOException("its ref is empty");
            return FORMAT;
        }
        try (RevWalk commits = new RevWalk(repository.git())) {
            RevCommit commit = commits.parseCommit(ref.getObjectId());
            if (!commit.getShortMessage().equals(FORMAT)) return commit.getShortMessage();
            ObjectReader reader = commits.getObjectReader();
            try (TreeWalk walk = FleetPath.differences(reader, null, commit.getTree())) {
                while (walk.next()) {
                    byte[] content = reader.open(walk.getObjectId(1)).getCachedBytes(Integer.MAX_VALUE);
                    files.put(URLDecoder.decode(walk.getNameString().substring(1), UTF_8), new String(content, UTF_8));
                }
            }
            tree = commit.getTree().copy();
            return FORMAT;
        }
    }

    /**
     * Returns the path of a file in the journal's tree. The files are spread over 256 folders, so that a write stays
     * small, and get names that Git always accepts.
     */
    private static String place(String file) {
        return Digests.sha256(file).substring(0, 2) + "/=" + URLEncoder.encode(file, UTF_8);
    }

    @Override
    public Map<String, String> load() {
        synchronized (files) {
            return Map.copyOf(files);
        }
    }

    @Override
    public CompletionStage<Void> write(Changes changes) {
        var write = new Write(changes.copy(), new CompletableFuture<>());
        synchronized (waiting) {
            if (thread.isShutdown()) return CompletableFuture.failedStage(new IOException("The journal is closed."));
            waiting.add(write);
            if (waiting.size() == 1) thread.execute(this::writeWaiting);
        }
        return write.done();
    }

    private void writeWaiting() {
        List<Write> batch;
        synchronized (waiting) {
            batch = List.copyOf(waiting);
            waiting.clear();
        }
        Changes all = new Changes(new HashMap<>(), new HashSet<>());
        for (Write write : batch) {
            apply(write.changes(), all.written());
            all.deleted().addAll(write.changes().deleted());
        }
        ObjectId commit;
        try {
            commit = all.isEmpty() ? null : store(all);
        } catch (IOException | RuntimeException | Error e) {
            var failure =
                    new IOException("Can't write the journal: " + GitMessages.sentence(GitMessages.rootText(e)), e);
            batch.forEach(write -> write.done().completeExceptionally(failure));
            return;
        }
        batch.forEach(write -> write.done().complete(null));
        if (commit != null && packs >= MAX_PACKS) compact(commit);
    }

    private static void apply(Changes changes, Map<String, String> files) {
        changes.deleted().forEach(files::remove);
        files.putAll(changes.written());
    }

    private ObjectId store(Changes changes) throws IOException {
        if (!Files.isDirectory(dir)) {
            repository.close();
            repository = new BareRepository(dir);
            tree = null;
        }
        PackBuilder objects = new PackBuilder();
        ObjectId next = edit(changes, objects);
        ObjectId commit = objects.commit(next, null, DaemonCommits.ingot(), FORMAT);
        repository.store(objects);
        packs++;
        repository.write(REF, commit.name() + "\n");
        tree = next;
        synchronized (files) {
            apply(changes, files);
        }
        return commit;
    }

    private ObjectId edit(Changes changes, PackBuilder objects) throws IOException {
        try (ObjectReader reader = repository.git().newObjectReader()) {
            try {
                if (tree != null) return TreeEdit.apply(reader, tree, changes, GitJournal::place, objects);
            } catch (IOException damage) {
                LOG.warning(
                        "The journal is damaged, and is written again from memory: " + GitMessages.rootText(damage));
            }
            Map<String, String> whole = new HashMap<>(load());
            apply(changes, whole);
            return TreeEdit.apply(reader, null, new Changes(whole, Set.of()), GitJournal::place, objects);
        }
    }

    private void compact(ObjectId commit) {
        packs = 1;
        PackConfig config = new PackConfig();
        config.setDeltaCompress(false);
        try {
            Set<String> old = repository.packs();
            old.remove(repository.repack(Set.of(commit), config));
            repository.deletePacks(old);
        } catch (IOException | RuntimeException e) {
            if (GitMessages.isDamage(e)) tree = null;
            LOG.warning("Can't compact the journal: " + GitMessages.rootText(e));
        }
    }

    /** Finishes the writes that were asked for. */
    @Override
    public void close() {
        synchronized (waiting) {
            thread.shutdown();
        }
        GitThreads.await(thread);
        repository.close();
    }
}
