/**
 * The driver for Redfish. Each kind of resource has its class, and each vendor's quirk is handled in the step that
 * meets it.
 */
@MayUse({"bmc", "fleet", "secrets", "status.."})
package ingot.bmc.redfish;

import ingot.MayUse;
