/** The command {@code serve}, with its flags and their environment variables. */
@MayUse({"boot", "cli", "daemon", "git", "metrics"})
package ingot.cli.serve;

import ingot.MayUse;
