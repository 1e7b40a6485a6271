/** {@code ingot plan}: it runs the daemon's own rules on a revision, and puts the outcome into steps. */
@MayUse({"decide..", "fleet", "status.."})
package ingot.decide.plan;

import ingot.MayUse;
