package ingot.git.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import ingot.fleet.Digests;
import ingot.git.GitException;
import ingot.git.GitException.Kind;
import ingot.git.objects.GitMessages;
import ingot.git.objects.Refs;
import ingot.git.objects.Snapshots;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.storage.pack.PackConfig;
import org.jspecify.annotations.Nullable;

/**
 * The daemon's bare clone, which is only a cache and is thrown away when damaged. Snapshots and the signature check use
 * it from any thread. Fetches and pushes change it on one thread, that of {@link GitWorker}.
 */
public final class Clone implements AutoCloseable {
    private static final String KEPT = "refs/ingot/trusted/";

    private final Path dir;
    private final String prefix;

    /** Keeps readers out while files are deleted. */
    private final ReadWriteLock files = new ReentrantReadWriteLock();

    private final Map<Snapshots.Source, ObjectId> inUse = Collections.synchronizedMap(new WeakHashMap<>());
    private volatile BareRepository repository;
    private volatile @Nullable Throwable damage;

    /**
     * Opens the clone. The scope stands for the settings, and branches are stored under it, so that a branch that was
     * fetched with other settings is never taken for the watched one.
     */
    Clone(Path dir, String scope) throws IOException {
        this.dir = dir;
        prefix = "refs/ingot/v1-" + Digests.sha256(scope).substring(0, 16) + "/";
        repository = open(dir);
    }

    private static BareRepository open(Path dir) throws IOException {
        try {
            return new BareRepository(dir);
        } catch (IOException | RuntimeException e) {
            BareRepository.setAside(dir, e);
            return new BareRepository(dir);
        }
    }

    BareRepository repository() {
        return repository;
    }

    Map<String, ObjectId> branches() throws IOException {
        Map<String, ObjectId> branches = new HashMap<>();
        for (Ref ref : repository.git().getRefDatabase().getRefsByPrefix(prefix)) {
            branches.put(URLDecoder.decode(ref.getName().substring(prefix.length()), UTF_8), ref.getObjectId());
        }
        return branches;
    }

    /** Stores exactly these branches, in the order given, and deletes those that were stored before. */
    void remember(Map<String, ObjectId> branches) throws IOException {
        Map<String, ObjectId> wanted = new LinkedHashMap<>();
        branches.forEach((name, tip) -> wanted.put(prefix + URLEncoder.encode(name, UTF_8), tip));
        repository.syncPacks();
        for (Ref ref : repository.git().getRefDatabase().getRefsByPrefix(Constants.R_REFS)) {
            if (!wanted.containsKey(ref.getName()) && !ref.getName().startsWith(KEPT))
                Refs.move(repository.git(), ref.getName(), null);
        }
        for (var ref : wanted.entrySet()) Refs.move(repository.git(), ref.getKey(), ref.getValue());
    }

    /**
     * Keeps a commit in the clone even if the remote drops it, until another is kept under the same name. Call this
     * only within {@link #read}.
     */
    public void keep(String name, ObjectId commit) throws IOException {
        Refs.move(repository.git(), KEPT + name, commit);
    }

    /** Reads from the clone. Any failure but a {@link GitException} marks the clone as damaged. */
    public <T> T read(Snapshots.Read<T> read) {
        return read(read, true);
    }

    private <T> T read(Snapshots.Read<T> read, boolean mustBeThere) {
        files.readLock().lock();
        try (ObjectReader reader = repository.git().newObjectReader()) {
            return read.from(reader);
        } catch (GitException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            if (mustBeThere) damaged(e);
            throw new GitException(
                    Kind.UNREACHABLE,
                    "Can't read the daemon's clone, so it is fetched anew: "
                            + GitMessages.sentence(GitMessages.rootText(e)));
        } finally {
            files.readLock().unlock();
        }
    }

    /** Returns a source for the commit, which is safe from garbage collection while that source is referenced. */
    public Snapshots.Source pin(ObjectId commit) {
        Snapshots.Source source = new Snapshots.Source() {
            @Override
            public <T> T read(Snapshots.Read<T> read) {
                // A snapshot from before the clone was replaced may ask for objects that the remote no longer has. That
                // is no damage to the new clone.
                return Clone.this.read(read, inUse.containsKey(this));
            }
        };
        inUse.put(source, commit);
        return source;
    }

    void damaged(Throwable how) {
        damage = how;
    }

    boolean isDamaged() {
        return damage != null || !Files.isDirectory(dir.resolve("objects/pack"));
    }

    void startAfresh() throws IOException {
        files.writeLock().lock();
        try {
            repository.close();
            BareRepository.setAside(dir, requireNonNullElse(damage, new IOException("its files are gone")));
            repository = new BareRepository(dir);
            inUse.clear();
            damage = null;
        } finally {
            files.writeLock().unlock();
        }
    }

    /**
     * Starts a garbage collection. Packs that arrive later are left alone, and of the older objects they need only
     * those that the refs and the snapshots reach now.
     */
    Collector collector() throws IOException {
        Set<ObjectId> commits = new HashSet<>();
        for (Ref ref : repository.git().getRefDatabase().getRefsByPrefix(Constants.R_REFS))
            commits.add(ref.getObjectId());
        synchronized (inUse) {
            commits.addAll(inUse.values());
        }
        return new Collector(commits, repository.packs());
    }

    final class Collector {
        private final BareRepository collected = repository;
        private final Set<ObjectId> commits;
        private final Set<String> packs;

        private Collector(Set<ObjectId> commits, Set<String> packs) {
            this.commits = commits;
            this.packs = packs;
        }

        /**
         * Copies the objects in use into one pack. This is slow, and may run on any thread beside fetches and pushes.
         */
        void copy() throws IOException {
            PackConfig config = new PackConfig();
            config.setThreads(1);
            // JGit seeks no delta for an object that it reuses, and the daemon's own commits are stored without deltas.
            config.setReuseObjects(false);
            config.setCutDeltaChains(true);
            try {
                if (!commits.isEmpty()) packs.remove(collected.repack(commits, config));
            } catch (IOException e) {
                if (collected == repository && GitMessages.isDamage(e)) damaged(e);
                throw e;
            }
        }

        void finish() throws IOException {
            files.writeLock().lock();
            try {
                if (collected == repository) collected.deletePacks(packs);
            } finally {
                files.writeLock().unlock();
            }
        }
    }

    @Override
    public void close() {
        repository.close();
    }
}
