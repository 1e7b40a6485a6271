/**
 * Turns the files of a revision into documents, so that a broken file freezes only its own hosts. Start at
 * {@link ingot.fleet.read.FleetReader}.
 */
@MayUse({"fleet", "fleet.kinds", "fleet.source", "fleet.syntax"})
package ingot.fleet.read;

import ingot.MayUse;
