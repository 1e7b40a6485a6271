package ingot.boot.http;

import ingot.boot.BootException;
import ingot.boot.BootHosts;
import ingot.boot.BootSettings;
import ingot.boot.FairSlots;
import ingot.boot.image.FirmwareCache;
import ingot.boot.image.ImageCache;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.impl.ConnectionBase;
import java.security.KeyPair;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;

/**
 * Runs the boot service's two HTTP servers. The plain port serves images and whatever firmware, iPXE and BMCs load. The
 * TLS port, which is the next one, carries calls and secrets.
 */
public final class HttpServers {
    private static final Logger LOG = Logger.getLogger(HttpServers.class.getName());

    /** The timeout is long because an installer reads nothing while it writes out a long run of zeros. */
    private static final int PLAIN_IDLE_SECONDS = 300;

    private static final int TLS_IDLE_SECONDS = 60;
    private static final int TRIES_FOR_FREE_PORTS = 20;

    /**
     * The limit for both ports together. Each connection may keep a file open too, and Git and the BMCs need their
     * share of the process's file descriptors.
     */
    public static final int MAX_CONNECTIONS = 4096;

    private final FairSlots connections = new FairSlots(MAX_CONNECTIONS);
    private final HttpServer plain;
    private final HttpServer tls;

    private HttpServers(Vertx vertx, KeyPair key) {
        plain = vertx.createHttpServer(options(PLAIN_IDLE_SECONDS));
        tls = vertx.createHttpServer(
                options(TLS_IDLE_SECONDS).setSsl(true).setKeyCertOptions(TlsIdentity.selfSigned(key)));
    }

    private static HttpServerOptions options(int idleSeconds) {
        return new HttpServerOptions()
                .setIdleTimeout(idleSeconds)
                .setHttp2ClearTextEnabled(false)
                .setHandle100ContinueAutomatically(true);
    }

    public static Future<HttpServers> start(
            Vertx vertx,
            BootSettings settings,
            BootHosts hosts,
            ImageCache images,
            FirmwareCache firmware,
            KeyPair key) {
        return start(vertx, settings, hosts, images, firmware, key, settings.port() == 0 ? TRIES_FOR_FREE_PORTS : 1);
    }

    /** Starts both servers, with several tries if any free port will do: the port after a free one may be taken. */
    private static Future<HttpServers> start(
            Vertx vertx,
            BootSettings settings,
            BootHosts hosts,
            ImageCache images,
            FirmwareCache firmware,
            KeyPair key,
            int tries) {
        var servers = new HttpServers(vertx, key);
        String address = settings.address();
        String pin = TlsIdentity.pin(key.getPublic());
        var imagePaths = new ImagePaths(key);
        Supplier<Endpoint> endpoint = () -> {
            BootSettings.Advertised told = settings.told(servers.port());
            return new Endpoint(told.address(), told.port(), pin);
        };
        // A firmware file's URL stands for its content, so that answer is never out of date, and a BMC may not retry.
        var downloads = new FirmwareRoutes(
                firmware,
                whileAnswering(hosts, new DownloadRoutes(endpoint, settings.files(), hosts, images, imagePaths)));
        return servers.listen(servers.plain, "HTTP", address, settings.port(), downloads)
                .compose(bound -> servers.listen(
                        servers.tls,
                        "TLS",
                        address,
                        servers.port() + 1,
                        whileAnswering(
                                hosts,
                                new CallRoutes(
                                        hosts,
                                        new CallBodies(),
                                        new OrderWriter(endpoint.get(), settings.files(), images, imagePaths)))))
                .map(servers)
                .recover(failure -> servers.close()
                        .transform(closed -> tries > 1
                                ? start(vertx, settings, hosts, images, firmware, key, tries - 1)
                                : Future.failedFuture(failure)));
    }

    private static Handler<HttpServerRequest> whileAnswering(BootHosts hosts, Handler<HttpServerRequest> handler) {
        return request -> {
            if (hosts.answering()) handler.handle(request);
            else TextReplies.text(request, 503, "Try again.\n");
        };
    }

    private Future<HttpServer> listen(
            HttpServer server, String service, String address, int port, Handler<HttpServerRequest> handler) {
        // Lost connections are routine, since hosts are often switched off in the middle of a request.
        Handler<Throwable> dropped = cause -> LOG.log(Level.FINE, "Lost a connection", cause);
        return server.exceptionHandler(dropped)
                .connectionHandler(connection -> admit(connection.exceptionHandler(dropped)))
                .requestHandler(handler)
                .listen(port, address)
                .recover(cause -> Future.failedFuture(BootException.bind(service, address, port, cause)));
    }

    private void admit(HttpConnection connection) {
        // HttpConnection.close() won't do, because it waits until the client has read everything that was written.
        Runnable hangUp = () -> {
            var unused = ((ConnectionBase) connection).channelHandlerContext().close();
        };
        FairSlots.Slot slot = connections.take(connection.remoteAddress().hostAddress(), hangUp);
        if (slot == null) {
            hangUp.run();
        } else {
            connection.closeHandler(closed -> slot.leave());
            PipeliningGuard.limit(connection);
        }
    }

    public int port() {
        return plain.actualPort();
    }

    public Future<Void> close() {
        return Future.join(plain.close(), tls.close()).mapEmpty();
    }
}
