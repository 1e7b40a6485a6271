/** The Prometheus metrics. */
@MayUse({"boot", "fleet", "reconcile", "status.."})
package ingot.metrics;

import ingot.MayUse;
