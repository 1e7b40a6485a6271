package ingot.git;

import org.jspecify.annotations.Nullable;

/**
 * What a fetch found.
 *
 * @param desired the tip of the watched branch
 * @param revision the last commit there, not ingot's own, that changed something below the path other than
 *     {@code status/}, dot folders and {@code *.md}, or something that the Fleet includes
 * @param status the tip of the branch that takes the status: {@code desired} itself unless there is a status branch,
 *     and absent while that does not exist
 * @param lastWritten ingot's own last commit for this path on that branch, which shows what the status was before
 *     people changed it
 */
public record Tips(
        Snapshot desired,
        String revision,
        @Nullable Snapshot status,
        @Nullable Snapshot lastWritten) {}
