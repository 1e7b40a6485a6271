/** DHCP for declared hosts, as their server or as a proxy beside it. */
@MayUse({"boot", "boot.http", "fleet", "status.."})
package ingot.boot.dhcp;

import ingot.MayUse;
