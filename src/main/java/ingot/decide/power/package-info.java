/** Keeping the declared power. {@link ingot.decide.power.StopRules} alone allows a running machine to be stopped. */
@MayUse({"decide..", "fleet", "status.."})
package ingot.decide.power;

import ingot.MayUse;
