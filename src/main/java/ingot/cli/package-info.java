/**
 * The entry point, and what all commands share: exit statuses, converters and output. The commands are in the packages
 * below.
 */
@MayUse({"cli..", "daemon", "fleet", "git", "status.."})
package ingot.cli;

import ingot.MayUse;
