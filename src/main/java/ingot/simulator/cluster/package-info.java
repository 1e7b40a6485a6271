/** Simulates Kubernetes, etcd and kubeadm in memory, on a clock that the caller provides. */
@MayUse({"cluster", "fleet", "simulator", "status.."})
package ingot.simulator.cluster;

import ingot.MayUse;
