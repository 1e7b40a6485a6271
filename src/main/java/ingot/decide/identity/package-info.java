/** Checks whether a BMC, an installer or a caller belongs to the machine that a Host means. */
@MayUse({"decide", "decide.bmc", "decide.drift", "decide.wipe", "fleet", "status.."})
package ingot.decide.identity;

import ingot.MayUse;
