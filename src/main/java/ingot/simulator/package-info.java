/** Simulated servers on loopback, for {@code ingot demo} and for tests. They know the daemon only by its ports. */
@MayUse({"bmc", "boot..", "fleet", "secrets", "simulator..", "status.."})
package ingot.simulator;

import ingot.MayUse;
