/**
 * What ingot asks of any BMC. {@link ingot.bmc.Bmc} is the interface, and each protocol has its driver in a package
 * below.
 */
@MayUse({"fleet", "secrets", "status.."})
package ingot.bmc;

import ingot.MayUse;
