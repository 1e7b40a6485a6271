package ingot.boot;

import ingot.bmc.FirmwareFile;
import ingot.fleet.Profile;
import ingot.status.report.ImageState;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** The daemon's cache of verified firmware files. They are kept exactly as they were downloaded. */
public interface FirmwareFiles {

    /**
     * Returns the file's state at once, and starts a download if one is needed. A file is {@code Verified} only while
     * its cached copy is known to be intact. A broken one is tried again, with back-off, for as long as callers ask.
     * The listeners of {@link Images#onChange} hear of each change.
     */
    ImageState state(Profile.Image file);

    /** Returns the cached file, or null unless it is {@code Verified}. */
    @Nullable
    FirmwareFile find(Profile.Image file);

    /** Tells the cache, at every poll, which files the profiles name. */
    void inUse(Collection<Profile.Image> files);
}
