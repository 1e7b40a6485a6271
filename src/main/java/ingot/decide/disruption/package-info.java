/** Taking a running host out of service: budgets, windows, rolls, drains and etcd's quorum. */
@MayUse({"decide..", "fleet", "status.."})
package ingot.decide.disruption;

import ingot.MayUse;
