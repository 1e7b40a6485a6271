package ingot.daemon;

import ingot.fleet.Loopback;
import io.netty.util.NetUtil;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.net.HostAndPort;
import io.vertx.core.net.SocketAddress;
import java.net.InetAddress;
import java.util.regex.Pattern;

/**
 * Tells a program on this machine from a proxy on this machine, which also connects from loopback. Anyone can send a
 * header, so a header can only ever make a request count as remote.
 */
final class LocalRequests {
    private static final Pattern PROXY_HEADER =
            Pattern.compile("(?i)via|.*forwarded.*|.*-(real|client|connecting)-ip|x-(envoy|original)-.*");

    private LocalRequests() {}

    static boolean isDirect(HttpServerRequest request) {
        // The Host header also reveals a web page whose own name has been pointed at 127.0.0.1.
        HostAndPort host = request.authority();
        return fromLoopback(request)
                && host != null
                && Loopback.isHost(host.host())
                // A bare proxy_pass of nginx rewrites the Host header and adds no other, but speaks HTTP/1.0.
                && request.version() != HttpVersion.HTTP_1_0
                && request.headers().names().stream().noneMatch(PROXY_HEADER.asMatchPredicate());
    }

    private static boolean fromLoopback(HttpServerRequest request) {
        SocketAddress peer = request.connection().remoteAddress(true);
        InetAddress address = peer == null || peer.hostAddress() == null
                ? null
                : NetUtil.createInetAddressFromIpAddressString(peer.hostAddress());
        return address != null && address.isLoopbackAddress();
    }
}
