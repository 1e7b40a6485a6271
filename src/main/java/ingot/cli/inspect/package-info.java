/**
 * The commands that ask the daemon about one host or cluster: {@code diag}, {@code logs}, {@code console} and
 * {@code kubeconfig}.
 */
@MayUse({"bmc", "cli", "cli.repo", "cli.serve", "cluster", "cluster.pki", "daemon", "fleet", "secrets", "status.."})
package ingot.cli.inspect;

import ingot.MayUse;
