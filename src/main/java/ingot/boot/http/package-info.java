/**
 * The plain port, which serves scripts and files, and the TLS port, which takes the calls of installers and installed
 * systems.
 */
@MayUse({"boot", "boot.firstboot", "boot.image", "boot.kubeadm", "fleet", "status.."})
package ingot.boot.http;

import ingot.MayUse;
