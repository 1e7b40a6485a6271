package ingot.boot.dhcp;

import ingot.boot.BootException;
import ingot.boot.BootHosts;
import ingot.boot.BootSettings;
import ingot.boot.dhcp.DhcpPacket.Address;
import ingot.fleet.Mac;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.datagram.DatagramPacket;
import io.vertx.core.datagram.DatagramSocket;
import io.vertx.core.datagram.DatagramSocketOptions;
import java.util.function.Function;

/**
 * Leases declared hosts their addresses.
 *
 * <p>The JDK can't tie a socket to an interface, so there are two. Only a wildcard socket hears broadcasts. Replies leave
 * by one bound to the link's address: Linux sends its broadcasts out of the interface that holds that address and no
 * other, whatever the routes are.
 */
public final class DhcpServer {
    private static final int SERVER_PORT = 67;
    private static final int CLIENT_PORT = 68;

    private final Responder responder;
    private final boolean standardPort;
    private final DatagramSocket onLink;
    private final DatagramSocket wildcard;

    private DhcpServer(Vertx vertx, Responder responder, boolean standardPort) {
        this.responder = responder;
        this.standardPort = standardPort;
        var options = new DatagramSocketOptions().setReuseAddress(standardPort).setBroadcast(standardPort);
        onLink = vertx.createDatagramSocket(options).handler(packet -> receive(packet, true));
        wildcard = vertx.createDatagramSocket(options).handler(packet -> receive(packet, false));
    }

    public static Future<DhcpServer> start(
            Vertx vertx, BootSettings settings, BootHosts hosts, Function<Mac, String> scriptUrl) {
        int port = settings.dhcpPort();
        boolean standardPort = port == SERVER_PORT;
        Link link = Link.find(settings.address(), standardPort ? settings.networkInterface() : null);
        var server = new DhcpServer(vertx, new Responder(hosts, link, settings.address(), scriptUrl), standardPort);
        return server.onLink
                .listen(port, link.address())
                .compose(bound -> standardPort
                        ? server.wildcard.listen(port, DhcpPacket.NO_ADDRESS)
                        : Future.succeededFuture(bound))
                .map(server)
                .recover(cause -> server.close()
                        .transform(closed ->
                                Future.failedFuture(BootException.bind("DHCP", link.address(), port, cause))));
    }

    public int port() {
        return onLink.localAddress().port();
    }

    public Future<Void> close() {
        return Future.join(onLink.close(), wildcard.close()).mapEmpty();
    }

    private void receive(DatagramPacket packet, boolean sentToLink) {
        DhcpPacket request = DhcpPacket.parse(packet.data().getBytes());
        // A relay that sends to another of this machine's addresses is looking for another server.
        if (request == null || (!sentToLink && request.has(Address.RELAY))) return;
        DhcpPacket reply = responder.answer(request);
        if (reply == null) return;
        Buffer bytes = Buffer.buffer(reply.bytes());
        if (!standardPort)
            onLink.send(bytes, packet.sender().port(), packet.sender().host());
        else if (reply.has(Address.RELAY)) onLink.send(bytes, SERVER_PORT, reply.address(Address.RELAY));
        else if (sentToLink && reply.has(Address.CLIENT))
            onLink.send(bytes, CLIENT_PORT, reply.address(Address.CLIENT));
        else onLink.send(bytes, CLIENT_PORT, "255.255.255.255");
    }
}
