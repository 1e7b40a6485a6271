/**
 * The rules that apply only to kubeadm: founding a cluster, tokens and joins. Only
 * {@link ingot.decide.cluster.ClusterKinds} may name this package.
 */
@MayUse({"decide..", "fleet", "status.."})
package ingot.decide.cluster.kubeadm;

import ingot.MayUse;
