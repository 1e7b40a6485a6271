/**
 * Runs one attempt on a host, from the checks before the reboot to the first boot.
 * {@link ingot.decide.attempt.AttemptJob} says what an attempt is for.
 */
@MayUse({"decide..", "fleet", "status.."})
package ingot.decide.attempt;

import ingot.MayUse;
