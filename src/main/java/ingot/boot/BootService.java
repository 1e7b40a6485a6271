package ingot.boot;

import ingot.boot.dhcp.DhcpServer;
import ingot.boot.http.BootUrls;
import ingot.boot.http.HttpServers;
import ingot.boot.image.ImageCache;
import ingot.boot.tftp.TftpServer;
import ingot.fleet.Mac;
import ingot.status.report.BootSetup;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.security.KeyPair;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Everything that a host talks to while it is installed: DHCP, TFTP, HTTP and the TLS port. */
public final class BootService {
    private final BootSettings settings;
    private final List<Supplier<Future<Void>>> closers = new CopyOnWriteArrayList<>();
    private volatile int httpPort;
    private volatile int dhcpPort = -1;
    private volatile int proxyPort = -1;
    private volatile int tftpPort = -1;

    private BootService(BootSettings settings) {
        this.settings = settings;
    }

    /** Fails with a {@link BootException}, and then leaves no port bound. {@code tlsKey} is on the curve P-256. */
    public static CompletionStage<BootService> start(
            Vertx vertx, BootSettings settings, BootHosts hosts, ImageCache images, KeyPair tlsKey) {
        var service = new BootService(settings);
        Vertx forDhcp = settings.dhcp() == DhcpMode.OFF ? vertx : service.ownThread();
        return Future.succeededFuture(settings)
                .andThen(given -> settings.check())
                .compose(checked -> HttpServers.start(vertx, settings, hosts, images, tlsKey))
                .compose(http -> {
                    service.closers.add(http::close);
                    service.httpPort = http.port();
                    return service.startTftp(vertx, hosts);
                })
                .compose(started -> service.startDhcp(forDhcp, hosts))
                .map(service)
                .recover(failure -> service.closeAll().transform(closed -> Future.failedFuture(failure)))
                .toCompletionStage();
    }

    /** When a rack boots, the shared ones are seconds behind with TLS handshakes. */
    private Vertx ownThread() {
        Vertx own = Vertx.vertx(new VertxOptions()
                .setEventLoopPoolSize(1)
                .setFileSystemOptions(new FileSystemOptions().setClassPathResolvingEnabled(false)));
        closers.add(own::close);
        return own;
    }

    private Future<Void> startTftp(Vertx vertx, BootHosts hosts) {
        if (settings.tftpPort() < 0) return Future.succeededFuture();
        return TftpServer.start(vertx, settings, hosts)
                .map(server -> {
                    closers.add(server::close);
                    tftpPort = server.port();
                    return server;
                })
                .mapEmpty();
    }

    private Future<Void> startDhcp(Vertx vertx, BootHosts hosts) {
        if (settings.dhcp() == DhcpMode.OFF) return Future.succeededFuture();
        return DhcpServer.start(vertx, settings, hosts, httpPort)
                .map(server -> {
                    dhcpPort = server.port();
                    if (settings.dhcp() == DhcpMode.PROXY) proxyPort = server.proxyPort();
                    return server;
                })
                .mapEmpty();
    }

    public int httpPort() {
        return httpPort;
    }

    public URI loaderUrl(Mac mac) {
        return URI.create(BootUrls.loader(settings.told(httpPort), Platform.X86_64_UEFI, mac));
    }

    public int tlsPort() {
        return httpPort + 1;
    }

    /** Negative if DHCP is off. */
    public int dhcpPort() {
        return dhcpPort;
    }

    /** Negative unless it is a DHCP proxy. */
    public int proxyPort() {
        return proxyPort;
    }

    /** Negative if TFTP is off. */
    public int tftpPort() {
        return tftpPort;
    }

    /** The names of the files that an install needs and the directory lacks just now. */
    public List<String> missingFiles() {
        return BootCatalog.needed(tftpPort >= 0).stream()
                .filter(file ->
                        !Files.isRegularFile(file.in(settings.files())) || !Files.isReadable(file.in(settings.files())))
                .map(BootFile::name)
                .toList();
    }

    /** Reads the abilities anew at each call, since the boot files may be rebuilt while the daemon runs. */
    public BootSetup setup() {
        return new BootSetup(
                AbilityNames.in(settings.files()), settings.told(httpPort).address());
    }

    /** Why no ISO can be served just now, if so. */
    public @Nullable String isoObstacle() {
        try {
            BaseIso.in(settings.files());
            return null;
        } catch (IOException e) {
            return e.getMessage();
        }
    }

    public URI isoUrl(String attempt, String key) {
        return BootUrls.iso(settings.told(httpPort), attempt, key);
    }

    public CompletionStage<Void> close() {
        return closeAll().toCompletionStage();
    }

    private Future<Void> closeAll() {
        return Future.join(closers.stream().map(Supplier::get).toList()).mapEmpty();
    }
}
