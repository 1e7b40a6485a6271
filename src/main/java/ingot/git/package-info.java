/** What the engine asks of Git: the fleet's repository and the daemon's journal. The packages below implement both. */
@MayUse({"fleet", "fleet.source", "git.."})
package ingot.git;

import ingot.MayUse;
