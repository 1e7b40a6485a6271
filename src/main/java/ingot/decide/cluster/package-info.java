/** The rules that apply to any Kubernetes cluster. Start at {@link ingot.decide.cluster.ClusterDecider}. */
@MayUse({"decide..", "fleet", "status.."})
package ingot.decide.cluster;

import ingot.MayUse;
