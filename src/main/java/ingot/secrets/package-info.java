/** The daemon's key, age and SOPS, and the logins on the daemon's machine. */
@MayUse({})
package ingot.secrets;

import ingot.MayUse;
