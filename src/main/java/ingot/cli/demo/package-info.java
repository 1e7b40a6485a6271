/** The command {@code demo}. It is the only code that uses the simulator. */
@MayUse({"boot", "cli", "cli.status", "daemon", "git", "git.checkout", "reconcile", "simulator..", "status"})
package ingot.cli.demo;

import ingot.MayUse;
