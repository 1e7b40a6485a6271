/** The daemon's clone and its journal, in the data directory. */
@MayUse({"fleet", "git.."})
package ingot.git.store;

import ingot.MayUse;
