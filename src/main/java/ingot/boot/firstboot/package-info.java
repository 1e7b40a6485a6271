/** Renders the network configuration and the Ignition config that an installed system reads at its first boot. */
@MayUse({"fleet", "fleet.template"})
package ingot.boot.firstboot;

import ingot.MayUse;
