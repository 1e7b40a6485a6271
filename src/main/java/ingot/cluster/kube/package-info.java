/** Watches a cluster and makes changes there, through its API server. The Lease for several daemons is here too. */
@MayUse({"cluster..", "fleet", "secrets", "status.."})
package ingot.cluster.kube;

import ingot.MayUse;
