/** What ingot asks of a Kubernetes cluster. The packages below do it for real clusters, and choose nothing. */
@MayUse({"fleet", "status.."})
package ingot.cluster;

import ingot.MayUse;
