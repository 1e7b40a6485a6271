/**
 * Everything that a machine talks to while it is installed. {@link ingot.boot.BootService} starts the servers below,
 * and they learn of hosts only through {@link ingot.boot.BootHosts}.
 */
@MayUse({"boot..", "fleet", "status.."})
package ingot.boot;

import ingot.MayUse;
