/** A simulated BMC that speaks Redfish. */
@MayUse({"bmc", "cluster.pki", "fleet", "secrets", "simulator", "simulator.flash", "status.."})
package ingot.simulator.redfish;

import ingot.MayUse;
