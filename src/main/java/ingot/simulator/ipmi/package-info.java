/** A simulated BMC that speaks IPMI. */
@MayUse({"bmc", "bmc.ipmi.wire", "fleet", "secrets", "simulator", "status.."})
package ingot.simulator.ipmi;

import ingot.MayUse;
