/**
 * The driver for Redfish. Each kind of resource has its class, and each vendor's quirk is handled in the step that
 * meets it.
 */
@MayUse({"bmc", "bmc.redfish.update", "fleet", "secrets", "status.."})
package ingot.bmc.redfish;

import ingot.MayUse;
