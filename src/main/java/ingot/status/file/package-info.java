/** The files that the daemon commits: signed records, decisions and the status page, and its commit messages. */
@MayUse({"fleet", "fleet.source", "status.."})
package ingot.status.file;

import ingot.MayUse;
