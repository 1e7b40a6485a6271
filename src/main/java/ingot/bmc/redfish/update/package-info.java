/** Firmware updates over Redfish: what is sent to a BMC, and how its tasks are read. Start at FirmwareUpdates. */
@MayUse({"bmc", "bmc.redfish", "fleet", "status.."})
package ingot.bmc.redfish.update;

import ingot.MayUse;
