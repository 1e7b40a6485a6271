/**
 * The commands for keys and certificates: {@code recipient}, {@code signing-key}, and {@code trust}, which pins a
 * BMC's certificate.
 */
@MayUse({"bmc.redfish", "cli", "cli.repo", "cli.serve", "fleet..", "git.trust", "secrets", "status.."})
package ingot.cli.keys;

import ingot.MayUse;
