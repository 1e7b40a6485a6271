package ingot.git;

import ingot.fleet.Digests;
import ingot.git.objects.GitMessages;
import ingot.git.store.GarbageCollection;
import ingot.git.store.GitJournal;
import ingot.git.store.GitRemote;
import ingot.git.transport.GitTransport;
import ingot.git.trust.AllowedSigners;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The daemon's Git state in one directory: a clone of the fleet repository, and a journal for each path. */
public final class GitStore implements AutoCloseable {
    /**
     * The directories that this process has locked. Closing any channel to a file drops the process's lock on that
     * file, so a second channel to a lock file must never be opened.
     */
    private static final Set<Path> OPEN = ConcurrentHashMap.newKeySet();

    private final Path dir;
    private final FileChannel lock;
    private final GitJournal journal;
    private final GitRemote remote;

    private GitStore(Path dir, GitSettings settings, GitTransport transport, @Nullable Signing signing)
            throws IOException {
        this.dir = dir;
        lock = FileChannel.open(dir.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        GitJournal opened = null;
        try {
            if (lock.tryLock() == null) throw inUse();
            opened = new GitJournal(dir.resolve(
                    "journal-%s.git".formatted(Digests.sha256(settings.path()).substring(0, 16))));
            journal = opened;
            remote = new GitRemote(settings, transport, GarbageCollection.MAX_PACKS, signing);
        } catch (IOException | RuntimeException e) {
            if (opened != null) opened.close();
            lock.close();
            throw e;
        }
    }

    /**
     * Locks the directory for this process and opens the store, without touching the network.
     *
     * @param signing null unless only signed commits count
     * @throws IllegalArgumentException with a sentence for the operator, if the settings can't work
     * @throws UncheckedIOException with such a sentence, if the directory is in use or can't be written
     */
    public static GitStore open(GitSettings settings, @Nullable Signing signing) {
        if (signing != null) {
            List<String> faults = new AllowedSigners(AllowedSigners.Texts.read(signing.allowedSigners())).faults;
            if (!faults.isEmpty()) throw new IllegalArgumentException(String.join(" ", faults));
        }
        GitTransport transport = GitTransport.to(settings);
        try {
            if (!Files.isDirectory(settings.dir())) Files.createDirectories(settings.dir());
            Path dir = settings.dir().toRealPath();
            if (!OPEN.add(dir)) throw inUse();
            try {
                return new GitStore(dir, settings, transport, signing);
            } catch (IOException | RuntimeException e) {
                OPEN.remove(dir);
                throw e;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "Can't use %s: %s".formatted(settings.dir(), GitMessages.sentence(GitMessages.rootText(e))), e);
        }
    }

    private static IOException inUse() {
        return new IOException("another ingot is using it");
    }

    public Remote remote() {
        return remote;
    }

    /**
     * Returns whether the commit, whose id may be shortened, is the fetched tip or in its history. This call blocks.
     */
    public boolean contains(String tip, String commit) {
        return remote.contains(tip, commit);
    }

    /** Fails with a {@link GitException} if the login may not push. This call blocks, and changes nothing. */
    public void tryPush() {
        remote.tryPush();
    }

    /** Returns whether a daemon has this directory open. */
    public static boolean isInUse(Path dir) {
        try {
            if (OPEN.contains(dir.toRealPath())) return true;
            try (FileChannel channel = FileChannel.open(dir.resolve("lock"))) {
                return channel.tryLock(0, Long.MAX_VALUE, true) == null;
            }
        } catch (IOException e) {
            return false;
        }
    }

    public Journal journal() {
        return journal;
    }

    /** Finishes the journal's writes, and fails the fetches and pushes under way. */
    @Override
    public synchronized void close() {
        if (!lock.isOpen()) return;
        remote.close();
        journal.close();
        try {
            lock.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            OPEN.remove(dir);
        }
    }
}
