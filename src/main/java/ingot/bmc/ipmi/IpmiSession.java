package ingot.bmc.ipmi;

import ingot.bmc.ipmi.IpmiTiming.Patience;
import ingot.bmc.ipmi.wire.Command;
import ingot.bmc.ipmi.wire.Packet;
import ingot.bmc.ipmi.wire.Suite;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import org.jspecify.annotations.Nullable;

/** An open RMCP+ session. The session ends at the first command that goes unanswered, with one exception. */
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

    /** Returns the id that the BMC gave this session. */
    int id() {
        return id;
    }

    /** Returns how many packets have been repeated so far. */
    int repeats() {
        return link.repeats();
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
            // If the BMC has shortened the new password, only this session can still put the previous one back.
            if (command == Command.SET_USER_PASSWORD) return Future.failedFuture(error);
            requestClose();
            end();
            return Future.failedFuture(error);
        });
    }

    /**
     * Closes the session. The wait is brief: if the answer is lost, the BMC has no session left in which to repeat it.
     */
    Future<Void> close() {
        return link.ask(Packet.IPMI, Command.CLOSE_SESSION, idBytes(), Patience.BRIEF)
                .transform(result -> {
                    end();
                    return Future.succeededFuture();
                });
    }

    /**
     * Asks the BMC to close the session, in case it still has it, and waits for no answer. The request is sent twice,
     * since packets are probably being lost.
     */
    void requestClose() {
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
