package ingot.bmc.ipmi;

import ingot.bmc.BmcException;
import ingot.bmc.ipmi.IpmiTiming.Patience;
import ingot.bmc.ipmi.wire.Codec;
import ingot.bmc.ipmi.wire.Command;
import ingot.bmc.ipmi.wire.Message;
import ingot.bmc.ipmi.wire.Packet;
import ingot.status.report.BmcFault.Kind;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.datagram.DatagramSocket;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Exchanges packets with one BMC, for one login and its session. One request is in flight at a time, and is repeated
 * until it is answered or its time is up.
 */
final class PacketLink {
    private final SharedSocket sharedSocket;
    private final DatagramSocket socket;
    private final SharedSocket.Peer peer;
    private final IpmiTiming timing;
    private Codec codec = Codec.PLAIN;
    private Consumer<Packet> sol = packet -> {};
    private @Nullable Exchange<?> pending;
    private int requests;
    private int repeats;

    PacketLink(SharedSocket sharedSocket, DatagramSocket socket, SharedSocket.Peer peer, IpmiTiming timing) {
        this.sharedSocket = sharedSocket;
        this.socket = socket;
        this.peer = peer;
        this.timing = timing;
    }

    void use(Codec codec) {
        this.codec = codec;
    }

    void onSol(Consumer<Packet> sol) {
        this.sol = sol;
    }

    /** Returns how many packets have been repeated so far. */
    int repeats() {
        return repeats;
    }

    /** Sends one packet. A packet that can't be sent is treated like a packet that the network lost. */
    void send(int type, Buffer payload) {
        if (sharedSocket.maySend.getAsBoolean()) socket.send(codec.encode(type, payload), peer.port(), peer.address());
    }

    /** Sends a command without waiting for its answer. */
    void tell(Command command, Buffer data) {
        send(Packet.IPMI, Message.request(command, ++requests, data).encode());
    }

    Future<IpmiReply> ask(int type, Command command, Buffer data, Patience patience) {
        Message request = Message.request(command, ++requests, data);
        return exchange(
                type,
                request.encode(),
                patience,
                packet -> Message.parse(packet.payload())
                        .filter(message -> packet.type() == type && message.answers(request))
                        .map(message -> IpmiReply.of(command, message.data())));
    }

    <T> Future<T> exchange(int type, Buffer payload, Patience patience, Function<Packet, Optional<T>> answer) {
        // Each repeat is encoded anew, because the BMC would drop a repeated session sequence number as a replay.
        Exchange<T> exchange = new Exchange<>(() -> send(type, payload), patience, answer);
        pending = exchange;
        exchange.transmit();
        return exchange.result.future();
    }

    void receive(Buffer datagram) {
        codec.decode(datagram).ifPresent(packet -> {
            if (packet.type() == Packet.SOL) sol.accept(packet);
            else if (pending != null) pending.offer(packet);
        });
    }

    void close() {
        sharedSocket.forget(peer, this);
    }

    private final class Exchange<T> {
        private final Promise<T> result = Promise.promise();
        private final Runnable send;
        private final Patience patience;
        private final Function<Packet, Optional<T>> answer;
        private int sends;
        private long waited;
        private long timer;

        Exchange(Runnable send, Patience patience, Function<Packet, Optional<T>> answer) {
            this.send = send;
            this.patience = patience;
            this.answer = answer;
        }

        void transmit() {
            long gap = timing.gap(patience, ++sends);
            waited += gap;
            // Without jitter, a burst that overran a socket buffer would be repeated as the same burst.
            long jitter = ThreadLocalRandom.current().nextLong(-gap / 4, gap / 4 + 1);
            timer = sharedSocket.vertx().setTimer(gap + jitter, id -> expire());
            send.run();
        }

        void offer(Packet packet) {
            answer.apply(packet).ifPresent(value -> {
                sharedSocket.vertx().cancelTimer(timer);
                pending = null;
                result.complete(value);
            });
        }

        private void expire() {
            if (timing.isSpent(patience, sends, waited)) {
                pending = null;
                result.fail(
                        new BmcException(Kind.SILENT, "The BMC does not answer IPMI on UDP port " + peer.port() + "."));
            } else {
                repeats++;
                transmit();
            }
        }
    }
}
