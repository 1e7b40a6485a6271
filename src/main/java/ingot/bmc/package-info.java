/**
 * Defines what ingot asks of any BMC. {@link ingot.bmc.Bmc} is the interface, and each protocol has its driver in a
 * sub-package.
 */
@MayUse({"fleet", "secrets", "status.."})
package ingot.bmc;

import ingot.MayUse;
