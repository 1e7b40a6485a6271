/** Makes HTTPS connections to an API server or to etcd, with no settings taken from the environment. */
@MayUse({"cluster.pki", "status.."})
package ingot.cluster.wire;

import ingot.MayUse;
