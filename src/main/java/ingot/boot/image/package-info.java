/** Downloads, verifies, converts and caches the images that hosts are installed from. */
@MayUse({"boot", "fleet", "status.."})
package ingot.boot.image;

import ingot.MayUse;
