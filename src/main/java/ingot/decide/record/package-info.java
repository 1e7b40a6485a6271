/**
 * Keeps each host's record true through renames, restarts, lost files and late calls. Nothing here acts on a machine,
 * except that {@link ingot.decide.record.OwnActions} switches off one that ingot started and has given up on.
 */
@MayUse({"decide..", "fleet", "status.."})
package ingot.decide.record;

import ingot.MayUse;
