/** Decides which unknown machines ingot looks at, which login they get, and what is recorded of them. */
@MayUse({"decide", "decide.bmc", "decide.drift", "decide.wipe", "decide.identity", "fleet", "fleet.syntax", "status.."})
package ingot.decide.discovery;

import ingot.MayUse;
