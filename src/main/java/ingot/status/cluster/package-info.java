/** A cluster's record, what ingot sees of a cluster, and the changes that ingot makes to a cluster. */
@MayUse({"fleet", "status", "status.host"})
package ingot.status.cluster;

import ingot.MayUse;
