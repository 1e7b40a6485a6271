package ingot.boot.image;

import static java.util.Objects.requireNonNullElse;

import ingot.boot.Images;
import ingot.fleet.Digests;
import ingot.fleet.Profile;
import ingot.status.report.ImageContents;
import ingot.status.report.ImageState;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Downloads and verifies images, and keeps them across restarts. {@link FirmwareCache} has a second one for its files.
 */
public final class ImageCache implements Images, AutoCloseable {
    private static final Logger LOG = Logger.getLogger(ImageCache.class.getName());

    private static final int MAX_DOWNLOADS = 8;
    private static final Duration MAX_BACK_OFF = Duration.ofMinutes(1);
    private static final Duration RECHECK = Duration.ofMinutes(15);
    private static final Duration KEEP_UNUSED = Duration.ofDays(7);
    private static final String PREFIX = "sha256:";

    private static final class Entry {
        /**
         * The result of the last download. Callers see {@code Verified} only while the file is also known to be intact.
         */
        ImageState state = new ImageState.Fetching();

        boolean scheduled;
        Duration backOff = Duration.ZERO;
        long dueNanos = System.nanoTime();
    }

    private final FileKind kind;
    private final ImageStore store;
    private final Duration stall;
    private final Duration firstBackOff;
    private final Duration recheck;
    private long sweepDueNanos = System.nanoTime();
    private final Map<String, Entry> entries = new HashMap<>();
    private final Set<String> checking = new HashSet<>();
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private final ScheduledThreadPoolExecutor downloads = new ScheduledThreadPoolExecutor(MAX_DOWNLOADS, task -> {
        var thread = new Thread(task, "ingot-image");
        thread.setDaemon(true);
        return thread;
    });

    public ImageCache(Path dir) {
        this(dir, FileKind.IMAGE);
    }

    ImageCache(Path dir, FileKind kind) {
        this(dir, kind, Duration.ofSeconds(60), Duration.ofSeconds(1), RECHECK);
    }

    ImageCache(Path dir, FileKind kind, Duration stall, Duration firstBackOff, Duration recheck) {
        this.kind = kind;
        this.recheck = recheck;
        this.stall = stall;
        this.firstBackOff = firstBackOff;
        store = new ImageStore(dir, kind);
        downloads.setKeepAliveTime(1, TimeUnit.MINUTES);
        downloads.allowCoreThreadTimeOut(true);
        try {
            store.recover().forEach((key, sha256) -> {
                entry(key).state = new ImageState.Verified(PREFIX + sha256);
                entry(key).dueNanos += recheck.toNanos();
            });
        } catch (IOException e) {
            // The daemon can go on, since the state of each image that is asked for will say what is wrong with the
            // directory.
            LOG.warning("Can't read the " + kind.noun + " cache " + dir + ": " + reason(e));
        }
    }

    @Override
    public ImageState state(Profile.Image image) {
        ImageState state = fetched(image);
        if (!(state instanceof ImageState.Verified verified)) return state;
        String sha256 = verified.digest().replace(PREFIX, "");
        ImageContents contents = store.contents(sha256);
        return knownIntact(sha256) && contents != null
                ? new ImageState.Verified(verified.digest(), contents)
                : new ImageState.Fetching();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The outcome is kept in the entry.
    private synchronized ImageState fetched(Profile.Image image) {
        String key = key(image);
        Entry entry = entry(key);
        boolean wanted = !(entry.state instanceof ImageState.Verified)
                || (image.mayChange() && System.nanoTime() - entry.dueNanos >= 0);
        if (wanted && !entry.scheduled && !downloads.isShutdown()) {
            entry.scheduled = true;
            downloads.schedule(
                    () -> settle(entry, fetch(key, image)), entry.dueNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
        }
        return entry.state;
    }

    /**
     * Returns why the image could not be fetched, or null if its checksum is known and its download begins. This call
     * blocks, and stores nothing.
     */
    public static ImageState.@Nullable Broken probe(Profile.Image image, Duration stall) {
        return probe(FileKind.IMAGE, image, stall);
    }

    static ImageState.@Nullable Broken probe(FileKind kind, Profile.Image image, Duration stall) {
        try {
            ImageSource source = ImageSource.of(kind, image.url());
            Checksum.resolve(image.checksum(), source, stall);
            source.open(stall, 0, "").close();
            return null;
        } catch (ImageException e) {
            return e.state();
        }
    }

    @Override
    public synchronized void inUse(Collection<Profile.Image> images) {
        if (System.nanoTime() - sweepDueNanos < 0 || downloads.isShutdown()) return;
        sweepDueNanos = System.nanoTime() + recheck.toNanos();
        Set<String> keys = images.stream().map(ImageCache::key).collect(Collectors.toSet());
        downloads.execute(() -> evict(keys));
    }

    @Override
    public void onChange(Runnable listener) {
        listeners.add(listener);
    }

    void tellListeners() {
        listeners.forEach(Runnable::run);
    }

    /** Returns the image with this {@code sha256:HEX}, or null while it is missing or not known to be intact. */
    public @Nullable CachedImage find(String digest) {
        String sha256 = digest.replace(PREFIX, "");
        CachedImage image = store.find(sha256);
        if (image == null && forget(new ImageState.Verified(digest))) tellListeners();
        return image != null && knownIntact(sha256) ? image : null;
    }

    /** Has every image hashed again before its next use, because an installer could not download one intact. */
    public void downloadFailed() {
        store.checked.forgetAll();
    }

    /** Returns whether the image's file is known to be intact, and starts a check in the background if one is due. */
    private boolean knownIntact(String sha256) {
        CheckedFiles.Status status = store.checked.status(sha256);
        if (status != CheckedFiles.Status.INTACT) {
            synchronized (this) {
                if (!downloads.isShutdown() && checking.add(sha256)) downloads.execute(() -> check(sha256));
            }
        }
        return status != CheckedFiles.Status.UNKNOWN;
    }

    private void check(String sha256) {
        boolean intact = store.verify(sha256);
        synchronized (this) {
            checking.remove(sha256);
            if (downloads.isShutdown()) return;
            if (!intact) forget(new ImageState.Verified(PREFIX + sha256));
        }
        tellListeners();
    }

    @Override
    public synchronized void close() {
        downloads.shutdownNow();
    }

    static String key(Profile.Image image) {
        return Digests.sha256(image.url() + "\n" + image.checksum());
    }

    private void evict(Set<String> keys) {
        synchronized (this) {
            // An image that was never downloaded has no file, so evicting files would never remove its entry.
            entries.entrySet()
                    .removeIf(each -> !keys.contains(each.getKey())
                            && !each.getValue().scheduled
                            && each.getValue().state instanceof ImageState.Broken);
        }
        try {
            for (String gone : store.evict(keys, KEEP_UNUSED)) {
                forget(new ImageState.Verified(PREFIX + gone));
                synchronized (this) {
                    // The entry goes with its .ref file, without which the entry could not keep its image from being
                    // evicted.
                    if (!entry(gone).scheduled) entries.remove(gone);
                }
            }
        } catch (IOException e) {
            LOG.fine(() -> "Can't evict images: " + reason(e));
        }
    }

    private Entry entry(String key) {
        return entries.computeIfAbsent(key, absent -> new Entry());
    }

    /**
     * Resets every entry in this state to {@code Fetching}, and returns whether there was any. The entries are kept,
     * since one may be in the middle of a download.
     */
    private synchronized boolean forget(ImageState state) {
        List<Entry> matching = entries.values().stream()
                .filter(entry -> entry.state.equals(state))
                .toList();
        for (Entry entry : matching) {
            entry.state = new ImageState.Fetching();
            entry.dueNanos = System.nanoTime();
        }
        return !matching.isEmpty();
    }

    private ImageState fetch(String key, Profile.Image image) {
        try {
            return new ImageState.Verified(PREFIX + store.fetch(key, image, stall));
        } catch (ImageException e) {
            return e.state();
        } catch (IOException e) {
            return new ImageState.Broken(
                    ImageState.Flaw.MISSING,
                    "The " + kind.noun + " can't be stored in the daemon's data directory: " + reason(e) + ".");
        } catch (RuntimeException e) {
            // The exception's message is left out, because it may quote the URL.
            String detail = "The download of the " + kind.noun + " failed with "
                    + e.getClass().getSimpleName() + ".";
            LOG.log(Level.FINE, () -> detail + " " + Arrays.toString(e.getStackTrace()));
            return new ImageState.Broken(ImageState.Flaw.MISSING, detail);
        }
    }

    private void settle(Entry entry, ImageState state) {
        synchronized (this) {
            Duration doubled = entry.backOff.isZero() ? firstBackOff : entry.backOff.multipliedBy(2);
            // A verified image stays usable while its server is down or halfway through publishing a new version.
            boolean kept = entry.state instanceof ImageState.Verified && state instanceof ImageState.Broken;
            boolean usable = kept || state instanceof ImageState.Verified;
            entry.backOff = usable ? Duration.ZERO : Collections.min(List.of(doubled, MAX_BACK_OFF));
            entry.dueNanos = System.nanoTime() + (usable ? recheck : entry.backOff).toNanos();
            entry.scheduled = false;
            if (kept || downloads.isShutdown() || state.equals(entry.state)) return;
            entry.state = state;
        }
        tellListeners();
    }

    /** Returns the operating system's description of the error, without the path. */
    private static String reason(IOException e) {
        if (e instanceof AccessDeniedException) return "Permission denied";
        return requireNonNullElse(
                e instanceof FileSystemException failure ? failure.getReason() : e.getMessage(),
                e.getClass().getSimpleName());
    }
}
