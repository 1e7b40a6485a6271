package ingot.boot.image;

import static java.util.Objects.requireNonNullElse;

import ingot.bmc.FirmwareFile;
import ingot.boot.FirmwareFiles;
import ingot.fleet.Profile;
import ingot.status.report.ImageState;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps firmware files exactly as they were downloaded, and says which of them BMCs may fetch from the daemon. */
public final class FirmwareCache implements FirmwareFiles, AutoCloseable {
    /** With these two lengths a URL stays well under 255 characters, since a BMC may have little room for one. */
    private static final int ID_CHARS = 32;

    private static final int MAX_NAME_CHARS = 100;

    /** Gives the URL of a path on the boot service's plain port, or null while that service is off. */
    public interface Urls {
        @Nullable
        URI of(String path);
    }

    private final ImageCache cache;
    private final Urls urls;
    private final Map<String, Profile.Image> byUrlPath = new ConcurrentHashMap<>();

    /** Opens the cache in a directory of its own. The listeners of {@code images} hear of its changes. */
    public FirmwareCache(Path dir, ImageCache images, Urls urls) {
        this.urls = urls;
        cache = new ImageCache(dir, FileKind.FIRMWARE);
        cache.onChange(images::tellListeners);
    }

    /** Returns why the file could not be fetched, or null if its download begins. It blocks, and stores nothing. */
    public static ImageState.@Nullable Broken probe(Profile.Image file, Duration stall) {
        return ImageCache.probe(FileKind.FIRMWARE, file, stall);
    }

    @Override
    public ImageState state(Profile.Image file) {
        return cache.state(file);
    }

    @Override
    public @Nullable FirmwareFile find(Profile.Image file) {
        Path copy = intactCopy(file);
        if (copy == null) return null;
        String urlPath = urlPath(file);
        byUrlPath.put(urlPath, file);
        return new FirmwareFile(copy, name(file), urls.of(urlPath));
    }

    @Override
    public void inUse(Collection<Profile.Image> files) {
        Map<String, Profile.Image> named =
                Set.copyOf(files).stream().collect(Collectors.toMap(FirmwareCache::urlPath, file -> file));
        byUrlPath.putAll(named);
        byUrlPath.keySet().retainAll(named.keySet());
        cache.inUse(named.values());
    }

    /** Returns the file that BMCs may fetch at this path of a URL, or null if no profile names one. */
    public Profile.@Nullable Image offeredAt(String urlPath) {
        return byUrlPath.get(urlPath);
    }

    /** Returns the cached copy, or null unless it is known to be intact. No content is read. */
    public @Nullable Path intactCopy(Profile.Image file) {
        CachedImage copy = state(file) instanceof ImageState.Verified verified ? cache.find(verified.digest()) : null;
        return copy == null ? null : copy.file();
    }

    /**
     * Returns a path that only someone who knows the file's URL and checksum can work out. It is the same after a
     * restart or a failover, so a BMC can go on with its download.
     */
    private static String urlPath(Profile.Image file) {
        return "/firmware/" + ImageCache.key(file).substring(0, ID_CHARS) + "/" + name(file);
    }

    /**
     * Returns the last part of the URL's path, in characters that need no quoting in a URL or a header. A long name
     * loses its start, since BMCs go by the ending.
     */
    static String name(Profile.Image file) {
        // A parameter after a semicolon may be a token, just as the query may.
        String path = requireNonNullElse(URI.create(file.url()).getPath(), "").replaceAll(";[^/]*", "");
        String safe = path.substring(path.lastIndexOf('/') + 1).replaceAll("[^A-Za-z0-9._-]", "_");
        String name = safe.substring(Math.max(0, safe.length() - MAX_NAME_CHARS));
        if (name.matches("\\.*")) return "firmware.bin";
        return name.replaceFirst("^[.-]", "_");
    }

    @Override
    public void close() {
        cache.close();
    }
}
