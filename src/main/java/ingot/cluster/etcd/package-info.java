/** Lists and removes the members of etcd. */
@MayUse({"cluster", "cluster.wire", "status.."})
package ingot.cluster.etcd;

import ingot.MayUse;
