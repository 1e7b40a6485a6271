/** Answers the DHCP requests of declared hosts, either as their server or as a proxy beside another server. */
@MayUse({"boot", "boot.http", "fleet", "status.."})
package ingot.boot.dhcp;

import ingot.MayUse;
