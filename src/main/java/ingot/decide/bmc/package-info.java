/** Decides when a BMC is asked and which password it is offered, and keeps the settings that are made through it. */
@MayUse({"decide..", "fleet", "status.."})
package ingot.decide.bmc;

import ingot.MayUse;
