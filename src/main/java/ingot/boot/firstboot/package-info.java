/** Renders a host's network, and Ignition's config, for the installed system. */
@MayUse({"fleet"})
package ingot.boot.firstboot;

import ingot.MayUse;
