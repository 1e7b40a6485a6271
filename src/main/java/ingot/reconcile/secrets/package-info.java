/** The secrets that the loop has in use, whether from the secrets folder or from the repository. */
@MayUse({"fleet", "secrets", "status"})
package ingot.reconcile.secrets;

import ingot.MayUse;
