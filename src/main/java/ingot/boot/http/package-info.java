/**
 * The boot service's HTTP servers. The plain port serves scripts and files, and the TLS port takes the calls of
 * installers and installed systems.
 */
@MayUse({"boot", "boot.firstboot", "boot.image", "boot.kubeadm", "fleet", "fleet.template", "status.."})
package ingot.boot.http;

import ingot.MayUse;
