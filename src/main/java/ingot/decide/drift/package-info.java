/**
 * Whether an install still is what its documents ask for. The digests made here are stored, so a change to one can
 * roll a fleet.
 */
@MayUse({"decide", "decide.cluster", "decide.identity", "decide.wipe", "fleet", "status.."})
package ingot.decide.drift;

import ingot.MayUse;
