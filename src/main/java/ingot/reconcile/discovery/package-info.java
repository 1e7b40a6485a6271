/** Looks for machines that no Host declares. It runs on the loop, and touches no host and no record of one. */
@MayUse({
    "bmc",
    "boot",
    "decide",
    "decide.bmc",
    "decide.discovery",
    "fleet",
    "fleet.source",
    "fleet.syntax",
    "reconcile",
    "reconcile.secrets",
    "secrets",
    "status.."
})
package ingot.reconcile.discovery;

import ingot.MayUse;
