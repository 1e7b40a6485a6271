/**
 * Chooses the disks that an attempt is for. Only {@link ingot.decide.wipe.WipeRules} allows a disk to be written or
 * erased.
 */
@MayUse({
    "decide",
    "decide.attempt",
    "decide.bmc",
    "decide.cluster",
    "decide.confirm",
    "decide.drift",
    "decide.identity",
    "fleet",
    "status.."
})
package ingot.decide.wipe;

import ingot.MayUse;
