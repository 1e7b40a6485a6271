/** Records as signed files, the status page, and commit messages. */
@MayUse({"fleet", "fleet.source", "status.."})
package ingot.status.file;

import ingot.MayUse;
