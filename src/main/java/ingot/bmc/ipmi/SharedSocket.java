package ingot.bmc.ipmi;

import ingot.bmc.BmcException;
import ingot.fleet.BmcAddress;
import ingot.status.report.BmcFault.Kind;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.datagram.DatagramPacket;
import io.vertx.core.datagram.DatagramSocket;
import io.vertx.core.datagram.DatagramSocketOptions;
import io.vertx.core.impl.VertxInternal;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;

/** A UDP socket (one for each IP version) that the drivers of many BMCs share, with the event loop that they run on. */
final class SharedSocket {
    final BooleanSupplier maySend;

    private final VertxInternal vertx;
    private final Context context;
    private final Map<Boolean, Future<DatagramSocket>> sockets = new HashMap<>();
    private final Map<Peer, List<PacketLink>> links = new HashMap<>();

    record Peer(String address, int port) {}

    SharedSocket(VertxInternal vertx, BooleanSupplier maySend) {
        this.maySend = maySend;
        this.vertx = vertx;
        this.context = vertx.createEventLoopContext();
    }

    Vertx vertx() {
        return vertx;
    }

    /**
     * Runs the task on this socket's event loop. Any thread may call this method; sockets and links are used only on
     * that loop.
     */
    void execute(Runnable task) {
        context.runOnContext(nothing -> task.run());
    }

    Future<PacketLink> connect(BmcAddress address, IpmiTiming timing) {
        return Future.<InetAddress>future(resolved -> vertx.resolveAddress(address.host(), resolved))
                .recover(error -> Future.failedFuture(
                        new BmcException(Kind.NAME_NOT_RESOLVED, "The name " + address.host() + " does not resolve.")))
                .compose(ip -> socket(ip).map(socket -> {
                    Peer peer = new Peer(ip.getHostAddress(), address.port());
                    PacketLink link = new PacketLink(this, socket, peer, timing);
                    links.computeIfAbsent(peer, key -> new CopyOnWriteArrayList<>())
                            .add(link);
                    return link;
                }));
    }

    void forget(Peer peer, PacketLink link) {
        links.computeIfPresent(peer, (key, known) -> known.remove(link) && known.isEmpty() ? null : known);
    }

    private Future<DatagramSocket> socket(InetAddress ip) {
        boolean v6 = ip instanceof Inet6Address;
        return sockets.compute(v6, (key, known) -> known == null || known.failed() ? bind(v6) : known)
                .recover(error -> Future.failedFuture(new BmcException(
                        Kind.SILENT, "No UDP socket could be opened to reach the BMC: " + error + ".")));
    }

    private Future<DatagramSocket> bind(boolean v6) {
        return Future.future(bound -> vertx.createDatagramSocket(new DatagramSocketOptions().setIpV6(v6))
                .handler(this::receive)
                .listen(0, v6 ? "::" : "0.0.0.0")
                .onComplete(bound));
    }

    private void receive(DatagramPacket packet) {
        Peer sender = new Peer(packet.sender().hostAddress(), packet.sender().port());
        links.getOrDefault(sender, List.of()).forEach(link -> link.receive(packet.data()));
    }
}
