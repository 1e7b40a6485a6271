/**
 * The objects in a cluster that kubeadm relies on: bootstrap tokens, its stored configuration, and the right to reach
 * kubelets.
 */
@MayUse({"cluster", "cluster.kube", "cluster.wire", "status.."})
package ingot.cluster.kubeadm;

import ingot.MayUse;
