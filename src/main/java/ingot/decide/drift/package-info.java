/**
 * Decides whether an install is still what its documents ask for. The digests made here are stored, so a change to how
 * one is computed can roll a whole fleet.
 */
@MayUse({"decide", "decide.cluster", "decide.identity", "decide.wipe", "fleet", "status.."})
package ingot.decide.drift;

import ingot.MayUse;
