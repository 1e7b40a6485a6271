package ingot.bmc.ipmi;

import ingot.bmc.ipmi.IpmiTiming.Patience;
import ingot.bmc.ipmi.wire.Command;
import ingot.bmc.ipmi.wire.Packet;
import ingot.bmc.ipmi.wire.Suite;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import org.jspecify.annotations.Nullable;

/** An open RMCP+ session. It ends at the first command that goes unanswered. */
final class IpmiSession {
    private final PacketLink link;
    private final Suite suite;
    private final int id;
    private @Nullable SolConsole console;
    private boolean ended;

    IpmiSession(PacketLink link, Suite suite, int id) {
        this.link = link;
        this.suite = suite;
        this.id = id;
    }

    Suite suite() {
        return suite;
    }

    /** The BMC's name for it. */
    int id() {
        return id;
    }

    boolean isOpen() {
        return !ended;
    }

    boolean hasConsole() {
        return console != null;
    }

    void attach(SolConsole opened) {
        console = opened;
        link.onSol(opened::receive);
    }

    void detach(SolConsole closed) {
        if (closed.equals(console)) console = null;
    }

    void sendSol(Buffer payload) {
        link.send(Packet.SOL, payload);
    }

    Future<IpmiReply> ask(Command command, Buffer data, Patience patience) {
        return link.ask(Packet.IPMI, command, data, patience).recover(error -> {
            sayGoodbye();
            end();
            return Future.failedFuture(error);
        });
    }

    /** Brief, because a BMC whose answer was lost has no session left to repeat it in. */
    Future<Void> close() {
        return link.ask(Packet.IPMI, Command.CLOSE_SESSION, idBytes(), Patience.BRIEF)
                .transform(result -> {
                    end();
                    return Future.succeededFuture();
                });
    }

    /** Asks for the session to be closed, in case the BMC still has it. Twice, since packets are being lost. */
    void sayGoodbye() {
        link.tell(Command.CLOSE_SESSION, idBytes());
        link.tell(Command.CLOSE_SESSION, idBytes());
    }

    private Buffer idBytes() {
        return Buffer.buffer().appendIntLE(id);
    }

    private void end() {
        ended = true;
        link.close();
        if (console != null) console.end();
    }
}
