/** A person's own clone, for the commands that read the status and commit decisions. */
@MayUse({"fleet.read", "fleet.source", "git", "git.objects"})
package ingot.git.checkout;

import ingot.MayUse;
