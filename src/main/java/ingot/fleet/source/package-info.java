/** Gives access to the files of one revision, whether they come from Git, a working tree or memory. */
@MayUse({"fleet", "fleet.syntax"})
package ingot.fleet.source;

import ingot.MayUse;
