/** The daemon's key, decryption with age and SOPS, and the secrets in a directory on the daemon's machine. */
@MayUse({})
package ingot.secrets;

import ingot.MayUse;
