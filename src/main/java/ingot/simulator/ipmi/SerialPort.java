package ingot.simulator.ipmi;

import ingot.bmc.ipmi.wire.Bytes;
import ingot.bmc.ipmi.wire.Code;
import ingot.bmc.ipmi.wire.Command;
import ingot.bmc.ipmi.wire.Packet;
import ingot.bmc.ipmi.wire.SolStream;
import ingot.simulator.Chassis;
import io.vertx.core.Context;
import io.vertx.core.buffer.Buffer;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Serves the machine's console by serial-over-LAN, to one session at a time. */
final class SerialPort {
    private static final int PACKET = 200;
    private static final long REPEAT_MILLIS = 100;

    private final Context context;
    private final Chassis chassis;
    private final BiConsumer<BmcSession, Buffer> transmit;
    private @Nullable Owner owner;

    private record Owner(BmcSession session, SolStream stream, Runnable detach) {}

    SerialPort(Context context, Chassis chassis, BiConsumer<BmcSession, Buffer> transmit) {
        this.context = context;
        this.chassis = chassis;
        this.transmit = transmit;
    }

    Buffer respond(BmcSession session, Command command, Buffer data, int udpPort) {
        if (data.getByte(0) != Packet.SOL || data.getByte(1) != 1) return Bytes.of(Code.INVALID_FIELD);
        return switch (command) {
            case ACTIVATE_PAYLOAD -> activate(session, udpPort);
            case DEACTIVATE_PAYLOAD -> deactivate(session);
            default ->
                Bytes.of(Code.OK)
                        .appendIntLE(owner == null ? 0 : owner.session.id())
                        .appendBytes(new byte[8]);
        };
    }

    void receive(BmcSession session, Packet packet) {
        if (owner != null && owner.session.equals(session)) owner.stream.receive(packet);
    }

    /** Frees the console, if this session is using it. */
    void release(BmcSession session) {
        if (owner == null || !owner.session.equals(session)) return;
        owner.stream.stop();
        owner.detach.run();
        owner = null;
    }

    private Buffer activate(BmcSession session, int udpPort) {
        if (owner != null) return Bytes.of(Code.PAYLOAD_ALREADY_SO);
        SolStream stream = new SolStream(
                context.owner(),
                REPEAT_MILLIS,
                PACKET - SolStream.HEADER,
                payload -> transmit.accept(session, payload),
                chassis::type);
        Runnable detach = chassis.attachConsole(output -> {
            Buffer copy = Buffer.buffer(output);
            context.runOnContext(nothing -> stream.write(copy));
        });
        owner = new Owner(session, stream, detach);
        return Bytes.of(Code.OK, 0, 0, 0, 0, PACKET, 0, PACKET, 0, udpPort, udpPort >> 8, 0xff, 0xff);
    }

    private Buffer deactivate(BmcSession asking) {
        if (owner == null) return Bytes.of(Code.PAYLOAD_ALREADY_SO);
        BmcSession owning = owner.session;
        release(owning);
        if (!owning.equals(asking)) transmit.accept(owning, SolStream.deactivation());
        return Bytes.of(Code.OK);
    }
}
