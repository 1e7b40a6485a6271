/**
 * The commands that work on a fleet's files without a daemon: {@code init}, {@code import}, {@code validate},
 * {@code schema} and {@code plan}.
 */
@MayUse({
    "cli",
    "daemon",
    "decide",
    "decide.cluster",
    "decide.failure",
    "decide.plan",
    "decide.record",
    "fleet..",
    "git",
    "git.checkout",
    "importer",
    "secrets",
    "status.."
})
package ingot.cli.repo;

import ingot.MayUse;
