/** A cluster's record, what a cluster shows, and the changes that ingot makes to one. */
@MayUse({"fleet", "status", "status.host"})
package ingot.status.cluster;

import ingot.MayUse;
