/** A cluster's certificate authorities, kubeconfigs and signing requests. */
@MayUse({"cluster", "secrets"})
package ingot.cluster.pki;

import ingot.MayUse;
