/** Reads and makes a cluster's certificate authorities and kubeconfigs, and reads certificate signing requests. */
@MayUse({"cluster", "secrets"})
package ingot.cluster.pki;

import ingot.MayUse;
