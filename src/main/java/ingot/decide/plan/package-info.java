/** Computes {@code ingot plan}, by running the daemon's own rules on a revision and listing the outcome as steps. */
@MayUse({"decide..", "fleet", "status.."})
package ingot.decide.plan;

import ingot.MayUse;
