/** Takes running hosts out of service, within budgets, maintenance windows, rolls, drains and etcd's quorum. */
@MayUse({"decide..", "fleet", "status.."})
package ingot.decide.disruption;

import ingot.MayUse;
