/** Encodes IPMI's packets and does their cryptography, without any sockets. The simulated BMCs use this package too. */
@MayUse({"secrets"})
package ingot.bmc.ipmi.wire;

import ingot.MayUse;
