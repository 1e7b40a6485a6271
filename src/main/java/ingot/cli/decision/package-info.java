/**
 * The commands that commit a person's decision: {@code exclude}, {@code readmit}, {@code retry} and {@code confirm}.
 */
@MayUse({"cli", "cli.repo", "decide.failure", "decide.plan", "fleet..", "git", "git.checkout", "status.."})
package ingot.cli.decision;

import ingot.MayUse;
