/**
 * The daemon's one loop. It observes, asks {@link ingot.decide} what to do, records that, and only then acts. It
 * reaches the world through {@link ingot.reconcile.Ports}, so the simulation can run it.
 */
@MayUse({
    "bmc",
    "boot",
    "cluster",
    "decide..",
    "fleet",
    "fleet.read",
    "fleet.source",
    "git",
    "reconcile.discovery",
    "reconcile.secrets",
    "secrets",
    "status.."
})
package ingot.reconcile;

import ingot.MayUse;
