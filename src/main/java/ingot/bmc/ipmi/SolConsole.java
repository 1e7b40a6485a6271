package ingot.bmc.ipmi;

import ingot.bmc.BmcException;
import ingot.bmc.SerialConsole;
import ingot.bmc.ipmi.IpmiTiming.Patience;
import ingot.bmc.ipmi.wire.Bytes;
import ingot.bmc.ipmi.wire.Code;
import ingot.bmc.ipmi.wire.Command;
import ingot.bmc.ipmi.wire.Packet;
import ingot.bmc.ipmi.wire.SolStream;
import ingot.status.report.BmcFault.Kind;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;

/** A serial-over-LAN console. The console shares its session with other commands, and ends when that session ends. */
final class SolConsole implements SerialConsole {
    private static final int INSTANCE = 1;
    /** These options ask for encrypted and signed packets, and defer serial alerts while the console is open. */
    private static final int OPTIONS = 0xc4;
    /**
     * The characters per packet if the answer that gave the BMC's limit was lost. The BMC says so if it accepts fewer.
     */
    private static final int FALLBACK_PACKET = 32;

    private final IpmiConnection connection;
    private final IpmiSession session;
    private final SolStream stream;
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private long keepAliveTimer = -1;

    private SolConsole(IpmiConnection connection, int packetCharacters, Consumer<byte[]> output) {
        this.connection = connection;
        this.session = connection.session();
        this.stream = new SolStream(
                connection.sharedSocket().vertx(),
                connection.timing().gap(1),
                packetCharacters,
                session::sendSol,
                output);
    }

    static Future<SerialConsole> open(IpmiConnection connection, Consumer<byte[]> output) {
        return connection
                .ask(Command.ACTIVATE_PAYLOAD, Packet.SOL, INSTANCE, OPTIONS, 0, 0, 0)
                .compose(reply -> packetCharacters(connection, reply))
                .map(characters -> new SolConsole(connection, characters, output).start());
    }

    private static Future<Integer> packetCharacters(IpmiConnection connection, IpmiReply activation) {
        if (connection.session().hasConsole()) throw inUse();
        return switch (activation.code()) {
            case Code.PAYLOAD_ALREADY_SO, Code.PAYLOAD_LIMIT_REACHED ->
                // The console may belong to this very session, if the request was repeated because its answer was lost.
                connection
                        .ask(Command.GET_PAYLOAD_INSTANCE_INFO, Packet.SOL, INSTANCE)
                        .map(owner -> {
                            if (owner.has(4)
                                    && owner.data().getIntLE(0)
                                            == connection.session().id()) {
                                return FALLBACK_PACKET;
                            }
                            throw inUse();
                        });
            case Code.PAYLOAD_DISABLED ->
                throw new BmcException(Kind.REJECTED, "The BMC's serial-over-LAN is disabled.");
            default ->
                Future.succeededFuture(Math.max(1, activation.require(6).getUnsignedShortLE(4) - SolStream.HEADER));
        };
    }

    private static BmcException inUse() {
        return new BmcException(Kind.REJECTED, "The BMC's serial console is in use by someone else.");
    }

    private SerialConsole start() {
        session.attach(this);
        // OpenIPMI remembers the previous console's last packet number, and could drop this console's first packet as a
        // repeat.
        session.sendSol(SolStream.emptyPacketBeforeTheFirst());
        keepAlive();
        return this;
    }

    private void keepAlive() {
        if (ended.isDone()) return;
        keepAliveTimer = connection
                .sharedSocket()
                .vertx()
                .setTimer(connection.timing().keepAlive(), id -> {
                    askWhileOpen(Command.GET_DEVICE_ID, Buffer.buffer(), this::keepAlive);
                });
    }

    @Override
    public void send(byte[] input) {
        Buffer copy = Buffer.buffer(input);
        connection.sharedSocket().execute(() -> stream.write(copy));
    }

    @Override
    public CompletionStage<Void> ended() {
        return ended.minimalCompletionStage();
    }

    @Override
    public void close() {
        askWhileOpen(Command.DEACTIVATE_PAYLOAD, Bytes.of(Packet.SOL, INSTANCE, 0, 0, 0, 0), this::end);
    }

    /**
     * Sends the command in this console's own session, unless the console has ended. It never logs in again, because by
     * then the console may be someone else's.
     */
    private void askWhileOpen(Command command, Buffer data, Runnable then) {
        connection.enqueue(() -> ended.isDone()
                ? Future.<IpmiReply>succeededFuture()
                : session.ask(command, data, Patience.FULL).andThen(result -> then.run()));
    }

    void receive(Packet packet) {
        stream.receive(packet);
        if (SolStream.isDeactivation(packet.payload())) end();
    }

    void end() {
        stream.stop();
        connection.sharedSocket().vertx().cancelTimer(keepAliveTimer);
        session.detach(this);
        ended.complete(null);
    }
}
