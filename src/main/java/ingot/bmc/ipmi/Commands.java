package ingot.bmc.ipmi;

import ingot.bmc.ipmi.wire.Command;
import io.vertx.core.Future;

/** Sends commands to a BMC. Silence and a BMC that stays busy are failures; any other error is a {@link Reply}. */
interface Commands {
    Future<Reply> ask(Command command, int... data);
}
