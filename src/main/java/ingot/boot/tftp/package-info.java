/** TFTP, for the loaders alone. */
@MayUse({"boot", "fleet", "status.."})
package ingot.boot.tftp;

import ingot.MayUse;
