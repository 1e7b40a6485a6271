/** Kubernetes, etcd and kubeadm in memory, on a clock that is given. */
@MayUse({"cluster", "fleet", "simulator", "status.."})
package ingot.simulator.cluster;

import ingot.MayUse;
