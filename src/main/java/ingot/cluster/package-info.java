/**
 * The interfaces through which ingot works with a Kubernetes cluster. The sub-packages implement them for real
 * clusters, and make no decisions.
 */
@MayUse({"fleet", "status.."})
package ingot.cluster;

import ingot.MayUse;
