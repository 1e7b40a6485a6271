/**
 * The desired state, as immutable values made from valid documents. The packages below this one read and check the
 * files, and this one uses none of them.
 */
@MayUse({})
package ingot.fleet;

import ingot.MayUse;
