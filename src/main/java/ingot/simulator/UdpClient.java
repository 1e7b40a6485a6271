package ingot.simulator;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.datagram.DatagramPacket;
import io.vertx.core.datagram.DatagramSocket;
import io.vertx.core.datagram.DatagramSocketOptions;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** A simulated machine's UDP socket, which can lose packets in both directions. */
final class UdpClient {
    private final MachineBoot boot;
    private final DatagramSocket socket;
    private Consumer<DatagramPacket> receiver = packet -> {};

    private UdpClient(MachineBoot boot) {
        this.boot = boot;
        // With address reuse, two machines could be given the same free port.
        socket = boot.lan.vertx.createDatagramSocket(new DatagramSocketOptions().setReuseAddress(false));
        socket.handler(packet -> {
            if (!boot.drops()) receiver.accept(packet);
        });
    }

    /** Opens a socket for the conversation, and closes it when the conversation ends. */
    static <T> Future<T> converse(MachineBoot boot, Function<UdpClient, Future<T>> conversation) {
        var client = new UdpClient(boot);
        return client.socket
                .listen(0, Lan.LOOPBACK)
                .compose(bound -> conversation.apply(client))
                .onComplete(over -> client.socket.close());
    }

    Future<Void> send(Buffer packet, int port) {
        return port <= 0 || boot.drops() ? Future.succeededFuture() : socket.send(packet, port, Lan.LOOPBACK);
    }

    /** Sends the packet up to {@code sends} times, and returns the first reply that is wanted. */
    Future<DatagramPacket> ask(Buffer packet, int port, int sends, Predicate<DatagramPacket> wanted) {
        Promise<DatagramPacket> reply = Promise.promise();
        receiver = candidate -> {
            if (wanted.test(candidate)) reply.tryComplete(candidate);
        };
        boot.retry(sends + 1, new Supplier<Future<Void>>() {
                    private int sent;

                    @Override
                    public Future<Void> get() {
                        if (reply.future().isComplete()) return Future.succeededFuture();
                        if (sent++ < sends) send(packet, port);
                        return Future.failedFuture("no answer");
                    }
                })
                .onFailure(reply::tryFail);
        return reply.future();
    }
}
