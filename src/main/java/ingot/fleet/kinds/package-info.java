/**
 * The fields of each kind of document, and their checks. Start at {@link ingot.fleet.kinds.Schema}. A new field is
 * declared in the class of its kind, such as {@link ingot.fleet.kinds.HostFields}, and listed in its {@code STRUCT}.
 */
@MayUse({"fleet.."})
package ingot.fleet.kinds;

import ingot.MayUse;
