/** When a BMC is asked, which password it is offered, and the settings that are kept through it. */
@MayUse({"decide..", "fleet", "status.."})
package ingot.decide.bmc;

import ingot.MayUse;
