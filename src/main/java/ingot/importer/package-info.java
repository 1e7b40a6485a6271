/** Turns other tools' inventories into a fleet's files. It touches no disk. */
@MayUse({"fleet..", "secrets", "status"})
package ingot.importer;

import ingot.MayUse;
