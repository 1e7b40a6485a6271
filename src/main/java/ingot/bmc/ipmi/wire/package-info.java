/** IPMI's packets and their cryptography, with no sockets. The simulated BMCs use it too. */
@MayUse({"secrets"})
package ingot.bmc.ipmi.wire;

import ingot.MayUse;
