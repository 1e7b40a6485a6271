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
 * The bare clone, a cache that is thrown away when damaged. Snapshots read it from any thread; everything else happens
 * on one.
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

    /** Branches are remembered under the scope, so that what other settings fetched is never taken for ours. */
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

    /** Remembers exactly these branches, writing them in the order given. */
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

    /** Keeps a commit that the remote may drop, until another is kept under that name. For use within {@link #read}. */
    public void keep(String name, ObjectId commit) throws IOException {
        Refs.move(repository.git(), KEPT + name, commit);
    }

    /** Whatever fails here marks the clone as damaged. */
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

    /** The commit is safe from garbage collection while the result is held. */
    public Snapshots.Source pin(ObjectId commit) {
        Snapshots.Source source = new Snapshots.Source() {
            @Override
            public <T> T read(Snapshots.Read<T> read) {
                // A snapshot from before the clone was replaced may want what the remote no longer has.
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
     * Starts a garbage collection. Packs that arrive later are left alone, and they depend only on what the refs and
     * the snapshots reach now.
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

        /** The slow part, for any thread, while fetches and pushes go on. */
        void copy() throws IOException {
            PackConfig config = new PackConfig();
            config.setThreads(1);
            // JGit seeks no delta for an object that it copies, and each of our own commits is stored without any.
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
