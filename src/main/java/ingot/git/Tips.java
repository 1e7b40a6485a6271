package ingot.git;

import org.jspecify.annotations.Nullable;

/**
 * What a fetch found.
 *
 * @param desired the tip of the watched branch
 * @param revision the last commit on that branch, not the daemon's own, that changed desired state: a file that the
 *     Fleet includes, or one below the path other than {@code status/}, dot folders and {@code *.md}
 * @param status the tip of the branch that takes the status, which is {@code desired} unless there is a status branch;
 *     null while the status branch does not exist
 * @param lastWritten the daemon's last commit for this path on the branch that takes the status, or null if it has made
 *     none; it shows what the status was before people changed it
 */
public record Tips(
        Snapshot desired,
        String revision,
        @Nullable Snapshot status,
        @Nullable Snapshot lastWritten) {}
