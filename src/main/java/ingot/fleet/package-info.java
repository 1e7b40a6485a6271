/** The desired state, as valid documents give it. The packages below read and check the files. */
@MayUse({})
package ingot.fleet;

import ingot.MayUse;
