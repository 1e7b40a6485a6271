/** Signed commits: which revision counts under {@code --allowed-signers}, and how the daemon signs its own. */
@MayUse({"fleet.read", "fleet.source", "git", "git.objects", "git.store"})
package ingot.git.trust;

import ingot.MayUse;
