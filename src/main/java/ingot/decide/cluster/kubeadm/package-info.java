/**
 * The rules that hold only for kubeadm: founding a cluster, tokens, signing requests and joins. Only
 * {@link ingot.decide.cluster.ClusterKinds} may name this package.
 */
@MayUse({"decide..", "fleet", "status.."})
package ingot.decide.cluster.kubeadm;

import ingot.MayUse;
