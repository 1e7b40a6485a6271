package ingot.bmc.ipmi;

import ingot.bmc.ipmi.wire.Command;
import io.vertx.core.Future;

/**
 * Sends IPMI commands to a BMC. The future fails if the BMC is silent, stays busy or allows no login. Any other error
 * comes back as the completion code of an {@link IpmiReply}.
 */
interface CommandSender {
    Future<IpmiReply> ask(Command command, int... data);
}
