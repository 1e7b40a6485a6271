/** Turns other tools' inventories into a fleet's files. The caller reads and writes the files. */
@MayUse({"fleet..", "secrets", "status"})
package ingot.importer;

import ingot.MayUse;
