/** HTTPS to an API server or to etcd, with nothing taken from the environment. */
@MayUse({"cluster.pki", "status.."})
package ingot.cluster.wire;

import ingot.MayUse;
