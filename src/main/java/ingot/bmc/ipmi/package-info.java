/** The driver for IPMI 2.0: logins, commands, the event log and the serial console. */
@MayUse({"bmc", "bmc.ipmi.wire", "fleet", "secrets", "status.."})
package ingot.bmc.ipmi;

import ingot.MayUse;
