/** Everything that ingot remembers of a host. Start at {@link ingot.status.host.HostRecord}. */
@MayUse({"fleet", "status.."})
package ingot.status.host;

import ingot.MayUse;
