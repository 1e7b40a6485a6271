/**
 * The daemon's process. It connects the engine to real Git, BMCs and clusters, and serves the API, the webhook, host
 * logs and consoles.
 */
@MayUse({
    "bmc..",
    "boot..",
    "cluster",
    "cluster.kube",
    "decide.bmc",
    "fleet",
    "git",
    "git.trust",
    "metrics",
    "reconcile",
    "secrets",
    "status.."
})
package ingot.daemon;

import ingot.MayUse;
