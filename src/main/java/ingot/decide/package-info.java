/**
 * Pure functions from the documents, a record, observations and the time to the next action. The daemon,
 * {@code ingot plan} and the simulation all call them. Start at {@link ingot.decide.HostDecider}, which gives the
 * order in which a host's rules apply; the rules are in the packages below.
 */
@MayUse({"decide..", "fleet", "status.."})
package ingot.decide;

import ingot.MayUse;
