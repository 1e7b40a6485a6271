package ingot.boot.image;

import static java.util.Objects.requireNonNullElse;

import ingot.boot.Images;
import ingot.fleet.Digests;
import ingot.fleet.Profile;
import ingot.status.ImageState;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Downloads and verifies images, and keeps them across restarts. */
public final class ImageCache implements Images, AutoCloseable {
    private static final Logger LOG = Logger.getLogger(ImageCache.class.getName());

    private static final int MAX_DOWNLOADS = 8;
    private static final Duration MAX_BACK_OFF = Duration.ofMinutes(1);
    private static final String PREFIX = "sha256:";

    private static final class Entry {
        ImageState state = new ImageState.Fetching();
        boolean scheduled;
        Duration backOff = Duration.ZERO;
        long dueNanos = System.nanoTime();
    }

    private final Store store;
    private final Duration stall;
    private final Duration firstBackOff;
    private final Map<String, Entry> entries = new HashMap<>();
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private final ScheduledThreadPoolExecutor downloads = new ScheduledThreadPoolExecutor(MAX_DOWNLOADS, task -> {
        var thread = new Thread(task, "ingot-image");
        thread.setDaemon(true);
        return thread;
    });

    public ImageCache(Path dir) {
        this(dir, Duration.ofSeconds(60), Duration.ofSeconds(1));
    }

    ImageCache(Path dir, Duration stall, Duration firstBackOff) {
        this.stall = stall;
        this.firstBackOff = firstBackOff;
        store = new Store(dir);
        downloads.setKeepAliveTime(1, TimeUnit.MINUTES);
        downloads.allowCoreThreadTimeOut(true);
        try {
            store.recover().forEach((key, sha256) -> entry(key).state = new ImageState.Verified(PREFIX + sha256));
        } catch (IOException e) {
            // Not fatal: each image that is asked for will say what is wrong with the directory.
            LOG.warning("Can't read the image cache " + dir + ": " + reason(e));
        }
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The outcome is kept in the entry.
    public synchronized ImageState state(Profile.Image image) {
        String key = Digests.sha256(image.url() + "\n" + image.checksum());
        Entry entry = entry(key);
        if (!(entry.state instanceof ImageState.Verified) && !entry.scheduled && !downloads.isShutdown()) {
            entry.scheduled = true;
            downloads.schedule(
                    () -> settle(entry, fetch(key, image)), entry.dueNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
        }
        return entry.state;
    }

    @Override
    public void onChange(Runnable listener) {
        listeners.add(listener);
    }

    /** The image with this {@code sha256:HEX}. One that someone has deleted is no longer {@code Verified} afterwards. */
    public @Nullable CachedImage find(String digest) {
        CachedImage image = store.find(digest.replace(PREFIX, ""));
        if (image == null && forget(new ImageState.Verified(digest))) listeners.forEach(Runnable::run);
        return image;
    }

    @Override
    public synchronized void close() {
        downloads.shutdownNow();
    }

    private Entry entry(String key) {
        return entries.computeIfAbsent(key, absent -> new Entry());
    }

    private synchronized boolean forget(ImageState state) {
        return entries.values().removeIf(entry -> entry.state.equals(state));
    }

    private ImageState fetch(String key, Profile.Image image) {
        try {
            return new ImageState.Verified(PREFIX + store.fetch(key, image, stall));
        } catch (ImageException e) {
            return e.state();
        } catch (IOException e) {
            return new ImageState.Broken(
                    ImageState.Flaw.MISSING,
                    "The image can't be stored in the daemon's data directory: " + reason(e) + ".");
        } catch (RuntimeException e) {
            // The message may quote the URL.
            String detail =
                    "The download of the image failed with " + e.getClass().getSimpleName() + ".";
            LOG.log(Level.FINE, () -> detail + " " + Arrays.toString(e.getStackTrace()));
            return new ImageState.Broken(ImageState.Flaw.MISSING, detail);
        }
    }

    private void settle(Entry entry, ImageState state) {
        synchronized (this) {
            Duration doubled = entry.backOff.isZero() ? firstBackOff : entry.backOff.multipliedBy(2);
            entry.backOff = Collections.min(List.of(doubled, MAX_BACK_OFF));
            entry.dueNanos = System.nanoTime() + entry.backOff.toNanos();
            entry.scheduled = false;
            if (downloads.isShutdown() || state.equals(entry.state)) return;
            entry.state = state;
        }
        listeners.forEach(Runnable::run);
    }

    /** The system's words for it, without the path. */
    private static String reason(IOException e) {
        if (e instanceof AccessDeniedException) return "Permission denied";
        return requireNonNullElse(
                e instanceof FileSystemException failure ? failure.getReason() : e.getMessage(),
                e.getClass().getSimpleName());
    }
}
