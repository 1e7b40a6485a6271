/** The checks of {@code ingot doctor}. They use the daemon's own drivers, and change nothing. */
@MayUse({
    "bmc",
    "bmc.redfish",
    "boot..",
    "daemon",
    "decide.bmc",
    "fleet",
    "fleet.read",
    "fleet.source",
    "git",
    "git.trust",
    "reconcile..",
    "secrets",
    "status.."
})
package ingot.doctor;

import ingot.MayUse;
