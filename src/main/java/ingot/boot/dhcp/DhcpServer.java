package ingot.boot.dhcp;

import ingot.boot.BootException;
import ingot.boot.BootHosts;
import ingot.boot.BootSettings;
import ingot.boot.DhcpMode;
import ingot.boot.Traffic;
import ingot.boot.dhcp.DhcpPacket.Address;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.datagram.DatagramPacket;
import io.vertx.core.datagram.DatagramSocket;
import io.vertx.core.datagram.DatagramSocketOptions;
import io.vertx.core.net.SocketAddress;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Answers the DHCP requests of declared hosts, either as their server or as a proxy beside another server.
 *
 * <p>The JDK can't tie a socket to an interface, so the DHCP port has two sockets. The wildcard socket is needed
 * because no other receives broadcasts. Replies leave by the socket that is bound to the interface's address: Linux
 * sends that socket's broadcasts out of that interface alone, whatever the routes say.
 */
public final class DhcpServer {
    private static final int SERVER_PORT = 67;
    private static final int CLIENT_PORT = 68;
    private static final int PROXY_PORT = 4011;

    private final Function<DhcpPacket, @Nullable DhcpPacket> responder;
    private final BootHosts hosts;
    private final boolean standardPort;
    private final DatagramSocket onLink;
    private final DatagramSocket wildcard;
    private final DatagramSocket proxy;

    private DhcpServer(
            Vertx vertx, BootHosts hosts, Function<DhcpPacket, @Nullable DhcpPacket> responder, boolean standardPort) {
        this.responder = responder;
        this.hosts = hosts;
        this.standardPort = standardPort;
        var options = new DatagramSocketOptions().setReuseAddress(standardPort).setBroadcast(standardPort);
        onLink = vertx.createDatagramSocket(options).handler(packet -> receive(packet, true));
        wildcard = vertx.createDatagramSocket(options).handler(packet -> receive(packet, false));
        proxy = vertx.createDatagramSocket(new DatagramSocketOptions().setReuseAddress(false));
    }

    public static Future<DhcpServer> start(Vertx vertx, BootSettings settings, BootHosts hosts, int httpPort) {
        int port = settings.dhcpPort();
        boolean standardPort = port == SERVER_PORT;
        boolean proxying = settings.dhcp() == DhcpMode.PROXY;
        BootSettings.Advertised told = settings.told(httpPort);
        boolean everywhere = settings.listensEverywhere();
        DhcpInterface link = linkOf(settings, told);
        var offer = new BootOptions(everywhere ? link.address() : settings.address(), told);
        var asProxy = new ProxyResponder(hosts, offer);
        var asServer = new LeaseResponder(hosts, link, offer);
        var server = new DhcpServer(vertx, hosts, proxying ? asProxy::answer : asServer::answer, standardPort);
        return listen(server.onLink, link.address(), port)
                .compose(bound ->
                        standardPort ? listen(server.wildcard, DhcpPacket.NO_ADDRESS, port) : Future.succeededFuture())
                .compose(bound -> proxying ? server.listenAsProxy(asProxy) : Future.succeededFuture())
                .map(server)
                .recover(cause -> server.close().transform(closed -> Future.failedFuture(cause)));
    }

    /** Throws a {@link BootException} if this machine lacks the interface that the settings ask for. */
    public static void checkInterface(BootSettings settings) {
        linkOf(settings, settings.told(settings.port()));
    }

    private static DhcpInterface linkOf(BootSettings settings, BootSettings.Advertised told) {
        boolean named = settings.dhcpPort() == SERVER_PORT || settings.listensEverywhere();
        return DhcpInterface.find(settings.address(), named ? settings.networkInterface() : null, told.address());
    }

    private static Future<Void> listen(DatagramSocket socket, String address, int port) {
        return socket.listen(port, address)
                .recover(cause -> Future.failedFuture(BootException.bind("DHCP", address, port, cause)))
                .mapEmpty();
    }

    /**
     * Listens on the proxy port. Firmware that asks there already has an address, and expects the reply on the port
     * that it sent from.
     */
    private Future<Void> listenAsProxy(ProxyResponder asProxy) {
        proxy.handler(packet -> {
            DhcpPacket request = DhcpPacket.parse(packet.data().getBytes());
            DhcpPacket reply = request == null || !hosts.answering() ? null : asProxy.confirm(request);
            count(reply);
            if (reply != null) send(proxy, reply, packet.sender());
        });
        return listen(proxy, asProxy.offer().address(), standardPort ? PROXY_PORT : 0);
    }

    public int port() {
        return onLink.localAddress().port();
    }

    public Future<Void> close() {
        return Future.join(onLink.close(), wildcard.close(), proxy.close()).mapEmpty();
    }

    private void receive(DatagramPacket packet, boolean sentToLink) {
        DhcpPacket request = DhcpPacket.parse(packet.data().getBytes());
        // A relay that sends to another of this machine's addresses is looking for a different server.
        if (request == null || (!sentToLink && request.has(Address.RELAY))) return;
        DhcpPacket reply = hosts.answering() ? responder.apply(request) : null;
        count(reply);
        if (reply != null) send(onLink, reply, standardPort ? destination(reply, sentToLink) : packet.sender());
    }

    private void count(@Nullable DhcpPacket reply) {
        hosts.count(reply == null ? Traffic.DHCP_IGNORED : Traffic.DHCP_ANSWERED, 1);
    }

    static SocketAddress destination(DhcpPacket reply, boolean sentToLink) {
        if (reply.has(Address.RELAY)) return SocketAddress.inetSocketAddress(SERVER_PORT, reply.address(Address.RELAY));
        return SocketAddress.inetSocketAddress(
                CLIENT_PORT,
                sentToLink && reply.has(Address.CLIENT) ? reply.address(Address.CLIENT) : "255.255.255.255");
    }

    private static void send(DatagramSocket socket, DhcpPacket reply, SocketAddress to) {
        socket.send(Buffer.buffer(reply.bytes()), to.port(), to.host());
    }
}
