/** When a step needs a person's confirmation, what that names, and the count against {@code confirmAbove}. */
@MayUse({"decide..", "fleet", "status.."})
package ingot.decide.confirm;

import ingot.MayUse;
