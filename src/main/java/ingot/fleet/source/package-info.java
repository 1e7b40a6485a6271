/** The files of one revision, wherever they come from. */
@MayUse({"fleet", "fleet.syntax"})
package ingot.fleet.source;

import ingot.MayUse;
