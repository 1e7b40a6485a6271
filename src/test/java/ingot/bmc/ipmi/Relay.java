package ingot.bmc.ipmi;

import ingot.fleet.BmcAddress;
import ingot.simulator.ipmi.Bench;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.datagram.DatagramSocket;
import java.util.List;
import java.util.function.Function;

/** Simulates a bad network between one driver and a BMC. A test can replace each packet with any number of packets. */
final class Relay {
    volatile Function<Buffer, List<Buffer>> toBmc = List::of;
    volatile Function<Buffer, List<Buffer>> toClient = List::of;
    private final DatagramSocket socket;
    private int clientPort;

    Relay(Vertx vertx, BmcAddress bmc) {
        socket = vertx.createDatagramSocket();
        socket.handler(packet -> {
            boolean fromBmc = packet.sender().port() == bmc.port();
            if (!fromBmc) clientPort = packet.sender().port();
            for (Buffer passed : (fromBmc ? toClient : toBmc).apply(packet.data())) {
                socket.send(passed, fromBmc ? clientPort : bmc.port(), "127.0.0.1");
            }
        });
        Bench.await(socket.listen(0, "127.0.0.1").toCompletionStage());
    }

    BmcAddress address() {
        return Bench.loopback(socket.localAddress().port());
    }
}
