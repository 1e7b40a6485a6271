package ingot.bmc.ipmi;

import ingot.bmc.ipmi.wire.Command;
import io.vertx.core.Future;

/** Sends commands to a BMC. Silence and a BMC that stays busy are failures; any other error is a {@link IpmiReply}. */
interface CommandSender {
    Future<IpmiReply> ask(Command command, int... data);
}
