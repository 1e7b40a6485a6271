/** Keeps firmware at its declared versions. Only {@link ingot.decide.firmware.FlashRules} allows a BMC to be given a file. */
@MayUse({"decide..", "fleet", "status.."})
package ingot.decide.firmware;

import ingot.MayUse;
