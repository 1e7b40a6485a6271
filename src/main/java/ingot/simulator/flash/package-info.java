/** The firmware of a simulated machine, and the course of an update, apart from any protocol. */
@MayUse({"fleet", "simulator"})
package ingot.simulator.flash;

import ingot.MayUse;
