/** What becomes of a host that failed: retries and their back-off, questions, and exclusions. */
@MayUse({"decide..", "fleet", "status.."})
package ingot.decide.failure;

import ingot.MayUse;
