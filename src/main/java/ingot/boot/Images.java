package ingot.boot;

import ingot.fleet.Profile;
import ingot.status.report.ImageState;
import java.util.Collection;

/** The daemon's cache of verified images. */
public interface Images {
    /**
     * Answers at once, and starts the download if there was none. An image is {@code Verified} only while its cached file is
     * known to be whole; while that file is being hashed again, the image is {@code Fetching}. A broken image is tried again, with back-off,
     * for as long as it is asked about, and stays {@code Broken} meanwhile. One that may change is looked at again
     * now and then, and stays {@code Verified} as it was until its successor is.
     */
    ImageState state(Profile.Image image);

    /** Names the images of all profiles, at every poll. One that has been left out for a while may be evicted. */
    default void inUse(Collection<Profile.Image> images) {}

    /** The listener runs, on any thread, whenever an image's state has changed. */
    void onChange(Runnable listener);
}
