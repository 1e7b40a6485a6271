/**
 * The driver for Redfish, with a class for each kind of resource, and the vendors' quirks beside the step that meets
 * them.
 */
@MayUse({"bmc", "fleet", "secrets", "status.."})
package ingot.bmc.redfish;

import ingot.MayUse;
