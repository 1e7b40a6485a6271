/** A simulated BMC that speaks Redfish. */
@MayUse({"bmc", "cluster.pki", "fleet", "secrets", "simulator", "status.."})
package ingot.simulator.redfish;

import ingot.MayUse;
