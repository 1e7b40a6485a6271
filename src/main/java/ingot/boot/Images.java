package ingot.boot;

import ingot.fleet.Profile;
import ingot.status.ImageState;

/** The daemon's cache of verified images. */
public interface Images {
    /**
     * Answers from memory, and starts the download if there was none. A broken image is tried again, with back-off,
     * for as long as it is asked about, and stays {@code Broken} meanwhile.
     */
    ImageState state(Profile.Image image);

    /** The listener runs, on any thread, whenever an image's state has changed. */
    void onChange(Runnable listener);
}
