/**
 * Keeps hosts at their declared power. Only {@link ingot.decide.power.StopRules} allows a running machine to be
 * stopped.
 */
@MayUse({"decide..", "fleet", "status.."})
package ingot.decide.power;

import ingot.MayUse;
