/** The rules that hold for any Kubernetes cluster. Start at {@link ingot.decide.cluster.ClusterDecider}. */
@MayUse({"decide..", "fleet", "status.."})
package ingot.decide.cluster;

import ingot.MayUse;
