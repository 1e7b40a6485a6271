/**
 * Manages the objects in a cluster that kubeadm relies on: bootstrap tokens, kubeadm's stored configuration, and the
 * API servers' right to reach the kubelets.
 */
@MayUse({"cluster", "cluster.kube", "cluster.wire", "status.."})
package ingot.cluster.kubeadm;

import ingot.MayUse;
