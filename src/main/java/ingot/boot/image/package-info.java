/** Downloads, verifies and caches the images that hosts are installed from, and the firmware files for their BMCs. */
@MayUse({"bmc", "boot", "fleet", "status.."})
package ingot.boot.image;

import ingot.MayUse;
