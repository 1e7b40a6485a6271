/**
 * Everything that a machine talks to while it is installed. {@link ingot.boot.BootService} starts the servers in the
 * sub-packages, which learn about hosts only through {@link ingot.boot.BootHosts}.
 */
@MayUse({"bmc", "boot..", "fleet", "status.."})
package ingot.boot;

import ingot.MayUse;
