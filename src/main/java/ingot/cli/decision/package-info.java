/**
 * The commands that commit a person's decision: {@code exclude}, {@code readmit}, {@code retry}, {@code forget},
 * {@code confirm} and {@code accept}, and {@code reboot}, {@code reinstall} and {@code rescue}, which edit Hosts.
 */
@MayUse({
    "cli",
    "cli.repo",
    "decide.discovery",
    "decide.failure",
    "decide.plan",
    "decide.record",
    "fleet..",
    "git",
    "git.checkout",
    "status.."
})
package ingot.cli.decision;

import ingot.MayUse;
