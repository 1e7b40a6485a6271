/** Reads and writes trees, commits and refs. */
@MayUse({"fleet.source", "git", "git.trust"})
package ingot.git.objects;

import ingot.MayUse;
