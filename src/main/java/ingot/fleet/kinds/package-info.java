/** The fields of each kind of document, and their checks. A new field begins in {@link ingot.fleet.kinds.Schema}. */
@MayUse({"fleet.."})
package ingot.fleet.kinds;

import ingot.MayUse;
