/** Decides what happens to a host that has failed: retries and their back-off, questions, and exclusions. */
@MayUse({"decide..", "fleet", "status.."})
package ingot.decide.failure;

import ingot.MayUse;
