/**
 * Keeps each host's record true through renames, restarts, lost files and late calls. Nothing here acts on a machine.
 */
@MayUse({"decide..", "fleet", "status.."})
package ingot.decide.record;

import ingot.MayUse;
