/** Serves the loaders by TFTP. */
@MayUse({"boot", "fleet", "status.."})
package ingot.boot.tftp;

import ingot.MayUse;
