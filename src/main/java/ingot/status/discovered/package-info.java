/** What ingot has found out about machines that no Host declares. No decision about a host reads it. */
@MayUse({"fleet", "fleet.syntax", "status", "status.host"})
package ingot.status.discovered;

import ingot.MayUse;
