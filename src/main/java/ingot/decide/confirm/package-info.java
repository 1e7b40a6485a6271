/**
 * Decides when a step needs a person's confirmation and what the confirmation names, and counts the disturbed hosts
 * against {@code confirmAbove}.
 */
@MayUse({"decide..", "fleet", "status.."})
package ingot.decide.confirm;

import ingot.MayUse;
