/** The desired state, as valid documents give it. The packages below read and check the files. */
@MayUse({"fleet.kinds", "fleet.read", "fleet.syntax"})
package ingot.fleet;

import ingot.MayUse;
