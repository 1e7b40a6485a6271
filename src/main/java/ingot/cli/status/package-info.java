/** The commands {@code status} and {@code watch}, which read the status from a clone or from the daemon. */
@MayUse({"cli", "cli.decision", "cli.repo", "daemon", "decide", "fleet", "git", "git.checkout", "status.."})
package ingot.cli.status;

import ingot.MayUse;
