/** What an installed system is given to run kubeadm: the reporter script, the configuration and the certificates. */
@MayUse({"boot", "fleet"})
package ingot.boot.kubeadm;

import ingot.MayUse;
