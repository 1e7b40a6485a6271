package ingot.simulator.ipmi;

import ingot.bmc.ipmi.wire.Bytes;
import ingot.bmc.ipmi.wire.Code;
import ingot.bmc.ipmi.wire.Codec;
import ingot.bmc.ipmi.wire.Command;
import ingot.bmc.ipmi.wire.Message;
import ingot.bmc.ipmi.wire.Packet;
import ingot.fleet.BmcAddress;
import ingot.secrets.Credentials;
import ingot.simulator.BmcAccount;
import ingot.simulator.Chassis;
import ingot.simulator.Fault;
import ingot.simulator.SimulatedBmc;
import ingot.simulator.Vendor;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.datagram.DatagramPacket;
import io.vertx.core.datagram.DatagramSocket;
import io.vertx.core.net.SocketAddress;
import java.time.InstantSource;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;

/** A simulated BMC that speaks IPMI 2.0 on loopback. */
public final class IpmiBmc implements SimulatedBmc {
    private static final String HOST = "127.0.0.1";

    private final Context context;
    private final DatagramSocket socket;
    private final Chassis chassis;
    private final BmcAccount account;
    private final Controller controller;
    private final SessionTable sessions;
    private final SerialPort serial;
    private final Responder responder;
    private final AtomicInteger requests = new AtomicInteger();
    private volatile int port;

    /** Returns the completion code and the data that answer a command. */
    interface Responder {
        Buffer respond(Command command, Buffer data);
    }

    /**
     * Starts a BMC that offers the listed cipher suites. Only suites 3 and 17 are supported.
     *
     * @param port the UDP port, or 0 for any free port
     */
    public static CompletionStage<SimulatedBmc> start(
            Vertx vertx, Chassis chassis, Credentials credentials, Set<Integer> suites, int port) {
        var account = new BmcAccount(chassis, credentials);
        return new IpmiBmc(vertx, chassis, account, suites, InstantSource.system(), UnaryOperator.identity())
                .listen(port);
    }

    public static CompletionStage<SimulatedBmc> start(
            Vertx vertx, Chassis chassis, Vendor vendor, Credentials credentials, int port, InstantSource clock) {
        return start(vertx, chassis, vendor, new BmcAccount(chassis, credentials), port, clock);
    }

    public static CompletionStage<SimulatedBmc> start(
            Vertx vertx, Chassis chassis, Vendor vendor, BmcAccount account, int port, InstantSource clock) {
        UnaryOperator<Responder> quirks = usual -> new Personality(vendor, chassis, clock, usual);
        return new IpmiBmc(vertx, chassis, account, Personality.suites(vendor), clock, quirks).listen(port);
    }

    /** Creates a BMC. {@code quirks} wraps the responder for the commands that concern the machine or its users. */
    IpmiBmc(
            Vertx vertx,
            Chassis chassis,
            BmcAccount account,
            Set<Integer> suites,
            InstantSource clock,
            UnaryOperator<Responder> quirks) {
        this.context = vertx.getOrCreateContext();
        this.socket = vertx.createDatagramSocket();
        this.chassis = chassis;
        this.account = account;
        this.controller = new Controller(chassis, clock);
        this.serial = new SerialPort(context, chassis, this::sendSol);
        this.sessions = new SessionTable(account, suites, clock, serial::release);
        this.responder = quirks.apply(new UserTable(account, controller));
    }

    CompletionStage<SimulatedBmc> listen(int wanted) {
        return socket.handler(this::receive)
                .listen(wanted, HOST)
                .<SimulatedBmc>map(bound -> {
                    port = bound.localAddress().port();
                    return this;
                })
                .toCompletionStage();
    }

    @Override
    public BmcAddress address() {
        return new BmcAddress(BmcAddress.Protocol.IPMI, HOST, port, "");
    }

    @Override
    public BmcAccount account() {
        return account;
    }

    @Override
    public Counts counts() {
        return new Counts(requests.get(), controller.changes(), sessions.refused(), sessions.count());
    }

    @Override
    public CompletionStage<Void> close() {
        return Future.<Void>future(closed -> context.runOnContext(nothing -> {
                    sessions.closeAll();
                    // The JDK frees the port only at the event loop's next select, which comes before any timer.
                    socket.close().compose(done -> context.owner().timer(1)).onComplete(closed);
                }))
                .toCompletionStage();
    }

    private boolean loses() {
        return chassis.has(Fault.BMC_SILENT) || chassis.loses();
    }

    private void send(SocketAddress client, Codec codec, int type, Buffer payload) {
        Buffer datagram = codec.encode(type, payload);
        if (!loses()) socket.send(datagram, client.port(), client.hostAddress());
    }

    private void sendSol(BmcSession session, Buffer payload) {
        // Expiring sessions here ends the retransmissions to a client that has vanished.
        sessions.expire();
        session.codec().ifPresent(codec -> send(session.client(), codec, Packet.SOL, payload));
    }

    private void receive(DatagramPacket datagram) {
        if (loses()) return;
        sessions.expire();
        Packet.parse(datagram.data()).ifPresent(packet -> {
            if (packet.sessionId() == 0) outsideSession(datagram.sender(), packet);
            else sessions.find(packet.sessionId()).ifPresent(session -> inSession(session, datagram.data()));
        });
    }

    private void outsideSession(SocketAddress client, Packet packet) {
        requests.incrementAndGet();
        if (packet.type() == Packet.IPMI || packet.type() == Packet.IPMI_1_5) {
            Message.parse(packet.payload()).ifPresent(request -> {
                // The capabilities are channel 1, named users and IPMI 2.0 only.
                Buffer answer = request.command().equals(Optional.of(Command.GET_CHANNEL_AUTHENTICATION_CAPABILITIES))
                        ? Bytes.of(Code.OK, 1, 0x80, 0x04, 0x02, 0, 0, 0, 0)
                        : Bytes.of(Code.INVALID_COMMAND);
                send(
                        client,
                        Codec.PLAIN,
                        packet.type(),
                        request.response(answer).encode());
            });
        } else {
            sessions.handshake(client, packet).ifPresent(reply -> send(client, Codec.PLAIN, packet.type() + 1, reply));
        }
    }

    private void inSession(BmcSession session, Buffer datagram) {
        session.codec()
                .ifPresent(codec -> codec.decode(datagram).ifPresent(packet -> {
                    sessions.touch(session);
                    if (packet.type() == Packet.SOL) serial.receive(session, packet);
                    if (packet.type() != Packet.IPMI) return;
                    Message.parse(packet.payload()).ifPresent(request -> {
                        requests.incrementAndGet();
                        Message response = session.once(
                                request,
                                () -> request.command()
                                        .map(command -> respond(session, command, request.data()))
                                        .orElseGet(() -> Bytes.of(Code.INVALID_COMMAND)));
                        send(session.client(), codec, Packet.IPMI, response.encode());
                    });
                }));
    }

    private Buffer respond(BmcSession session, Command command, Buffer data) {
        if (data.length() < shortestRequest(command)) return Bytes.of(Code.INVALID_LENGTH);
        return switch (command) {
            case SET_SESSION_PRIVILEGE_LEVEL -> session.setPrivilege(data.getByte(0) & 0xf);
            case CLOSE_SESSION -> {
                if (data.getIntLE(0) != session.id()) yield Bytes.of(Code.INVALID_SESSION);
                sessions.close(session);
                yield Bytes.of(Code.OK);
            }
            case ACTIVATE_PAYLOAD, DEACTIVATE_PAYLOAD, GET_PAYLOAD_INSTANCE_INFO ->
                serial.respond(session, command, data, port);
            case CHASSIS_CONTROL, SET_SYSTEM_BOOT_OPTIONS ->
                session.mayOperate() ? responder.respond(command, data) : Bytes.of(Code.INSUFFICIENT_PRIVILEGE);
            case SET_USER_PASSWORD ->
                session.mayAdminister() ? responder.respond(command, data) : Bytes.of(Code.INSUFFICIENT_PRIVILEGE);
            default -> responder.respond(command, data);
        };
    }

    private static int shortestRequest(Command command) {
        return switch (command) {
            case SET_SESSION_PRIVILEGE_LEVEL, CHASSIS_CONTROL, GET_SYSTEM_BOOT_OPTIONS, GET_FRU_INVENTORY_AREA_INFO ->
                1;
            case SET_SYSTEM_BOOT_OPTIONS, ACTIVATE_PAYLOAD, DEACTIVATE_PAYLOAD, GET_PAYLOAD_INSTANCE_INFO -> 2;
            case GET_USER_NAME -> 1;
            case GET_USER_ACCESS, SET_USER_PASSWORD -> 2;
            case CLOSE_SESSION, READ_FRU_DATA -> 4;
            case GET_SEL_ENTRY, GET_SDR -> 6;
            default -> 0;
        };
    }
}
