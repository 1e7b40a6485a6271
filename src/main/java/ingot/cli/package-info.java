/**
 * The entry point, and what the commands share: exit statuses, converters, output, and the client for the daemon's API.
 * The commands are in the packages below.
 */
@MayUse({"cli..", "daemon", "fleet", "git", "status.."})
package ingot.cli;

import ingot.MayUse;
