/** The commands {@code serve} and {@code doctor}, with the flags that they share and their environment variables. */
@MayUse({"boot", "cli", "cli.repo", "daemon", "doctor", "fleet", "git", "metrics", "status"})
package ingot.cli.serve;

import ingot.MayUse;
