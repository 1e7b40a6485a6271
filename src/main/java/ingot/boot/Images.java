package ingot.boot;

import ingot.fleet.Profile;
import ingot.status.report.ImageState;
import java.util.Collection;

/** The daemon's cache of verified images. */
public interface Images {
    /**
     * Returns the image's state at once, and starts a download if one is needed.
     *
     * <p>An image is {@code Verified} only while its cached file is known to be intact. While an unchecked file is
     * being hashed again, the image is {@code Fetching}. A broken image is tried again, with back-off, for as long as
     * callers ask about it, and stays {@code Broken} meanwhile. An image that may change on its server is checked now
     * and then, and the old version stays {@code Verified} until the new one has been verified.
     */
    ImageState state(Profile.Image image);

    /**
     * Tells the cache, at every poll, which images the profiles name. The cache may evict an image that has not been
     * named for a while.
     */
    default void inUse(Collection<Profile.Image> images) {}

    /** Adds a listener, which runs on any thread whenever an image's state has changed. */
    void onChange(Runnable listener);
}
