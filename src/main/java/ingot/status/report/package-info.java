/** What BMCs, installers and installed systems tell the daemon. */
@MayUse({"fleet", "status", "status.host"})
package ingot.status.report;

import ingot.MayUse;
