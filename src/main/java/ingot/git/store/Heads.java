package ingot.git.store;

import org.eclipse.jgit.lib.ObjectId;
import org.jspecify.annotations.Nullable;

/**
 * Where the remote's branches point.
 *
 * @param branch the name of the watched branch
 * @param desired the tip of the watched branch
 * @param status the tip of the branch that takes the status, or null while that branch does not exist
 */
record Heads(String branch, ObjectId desired, @Nullable ObjectId status) {}
