/** Watches and changes a cluster through its API server. The election of a leader among several daemons is here too. */
@MayUse({"cluster..", "fleet", "secrets", "status.."})
package ingot.cluster.kube;

import ingot.MayUse;
