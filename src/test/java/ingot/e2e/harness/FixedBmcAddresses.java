package ingot.e2e.harness;

import ingot.fleet.BmcAddress;
import ingot.simulator.SimulatedHost;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.datagram.DatagramSocket;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.SocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Makes the simulated BMCs reachable at fixed addresses. Connections to {@code bmcs.test:16231} are relayed to the
 * first BMC, those to the next port to the second, and so on.
 *
 * <p>Simulated BMCs have random ports, and a signed record from an earlier run can't be edited to name those ports.
 */
public final class FixedBmcAddresses implements AutoCloseable {
    private static final int FIRST_PORT = 16_231;

    /** Each JVM has a loopback address of its own, so that two builds on one computer can use the same ports. */
    private static final String ADDRESS = "127.%d.%d.1"
            .formatted(
                    ThreadLocalRandom.current().nextInt(1, 255),
                    ThreadLocalRandom.current().nextInt(256));

    /** The text that the daemon uses in place of {@code /etc/hosts}. */
    static final String HOSTS_FILE = "127.0.0.1 localhost\n" + ADDRESS + " bmcs.test\n";

    private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));

    public FixedBmcAddresses(List<SimulatedHost> hosts) {
        int port = FIRST_PORT;
        for (SimulatedHost host : hosts) relay(ADDRESS, port++, host.bmcAddress());
    }

    /** Returns an address in this JVM's own /24 on loopback. */
    public static String address(int last) {
        return ADDRESS.replaceFirst("1$", String.valueOf(last));
    }

    public void relay(String address, int port, BmcAddress bmc) {
        await(bmc.protocol() == BmcAddress.Protocol.IPMI ? relayUdp(address, port, bmc) : relayTcp(address, port, bmc));
    }

    private Future<?> relayTcp(String address, int port, BmcAddress bmc) {
        NetClient client = vertx.createNetClient();
        return vertx.createNetServer()
                .connectHandler(caller -> {
                    caller.pause();
                    client.connect(bmc.port(), bmc.host())
                            .onFailure(refused -> caller.close())
                            .onSuccess(called -> {
                                caller.pipeTo(called);
                                called.pipeTo(caller);
                            });
                })
                .listen(port, address);
    }

    private Future<?> relayUdp(String address, int port, BmcAddress bmc) {
        DatagramSocket front = vertx.createDatagramSocket();
        Map<SocketAddress, Future<DatagramSocket>> byCaller = new HashMap<>();
        return front.handler(request -> byCaller.computeIfAbsent(
                                request.sender(),
                                caller -> vertx.createDatagramSocket()
                                        .handler(reply -> front.send(reply.data(), caller.port(), caller.host()))
                                        .listen(0, bmc.host()))
                        .onSuccess(back -> back.send(request.data(), bmc.port(), bmc.host())))
                .listen(port, address);
    }

    private static void await(Future<?> future) {
        future.toCompletionStage().toCompletableFuture().join();
    }

    @Override
    public void close() {
        await(vertx.close());
    }
}
