/** Checks the kubeadm configuration that a Cluster names. */
@MayUse({"fleet", "fleet.kinds", "fleet.source", "fleet.syntax"})
package ingot.fleet.kubeadm;

import ingot.MayUse;
