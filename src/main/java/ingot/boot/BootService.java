package ingot.boot;

import ingot.boot.dhcp.DhcpServer;
import ingot.boot.http.BootUrls;
import ingot.boot.http.HttpServers;
import ingot.boot.image.FirmwareCache;
import ingot.boot.image.ImageCache;
import ingot.boot.tftp.TftpServer;
import ingot.fleet.Architecture;
import ingot.status.report.BootSetup;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.io.IOException;
import java.net.URI;
import java.security.KeyPair;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs the servers that a host talks to while it is installed: DHCP, TFTP, HTTP and the TLS port. */
public final class BootService {
    private final BootSettings settings;
    private final List<Supplier<Future<Void>>> closers = new CopyOnWriteArrayList<>();
    private volatile int httpPort;
    private volatile int dhcpPort = -1;
    private volatile int tftpPort = -1;

    private BootService(BootSettings settings) {
        this.settings = settings;
    }

    /**
     * Starts the servers. If one can't start, the stage fails with a {@link BootException} and no port stays bound.
     *
     * @param tlsKey a key pair on the curve P-256
     */
    public static CompletionStage<BootService> start(
            Vertx vertx,
            BootSettings settings,
            BootHosts hosts,
            ImageCache images,
            FirmwareCache firmware,
            KeyPair tlsKey) {
        var service = new BootService(settings);
        Vertx forDhcp = settings.dhcp() == DhcpMode.OFF ? vertx : service.dedicatedEventLoop();
        return Future.succeededFuture(settings)
                .andThen(given -> settings.check())
                .compose(checked -> HttpServers.start(vertx, settings, hosts, images, firmware, tlsKey))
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

    /**
     * Creates an event loop for DHCP alone. When a whole rack boots, TLS handshakes delay the shared loops by seconds.
     */
    private Vertx dedicatedEventLoop() {
        Vertx own = Vertx.vertx(new VertxOptions()
                .setEventLoopPoolSize(1)
                .setFileSystemOptions(new FileSystemOptions().setClassPathResolvingEnabled(false)));
        closers.add(own::close);
        return own;
    }

    private Future<Void> startTftp(Vertx vertx, BootHosts hosts) {
        if (settings.tftpPort() < 0) return Future.succeededFuture();
        return TftpServer.start(vertx, settings, hosts, httpPort)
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
                    return server;
                })
                .mapEmpty();
    }

    /** Returns the port that plain HTTP listens on. TLS is on the next one. */
    public int httpPort() {
        return httpPort;
    }

    public URI loaderUrl(BootHost host) {
        return URI.create(BootUrls.loader(settings.told(httpPort), Platform.uefi(host.architecture()), host));
    }

    /** Returns the port that DHCP listens on, or a negative number if DHCP is off. */
    public int dhcpPort() {
        return dhcpPort;
    }

    /** Returns the port that TFTP listens on, or a negative number if TFTP is off. */
    public int tftpPort() {
        return tftpPort;
    }

    /** Returns the names of the boot files that an install needs and that are missing or unreadable right now. */
    public List<String> missingFiles() {
        return BootCatalog.needed(tftpPort >= 0).stream()
                .filter(file -> !file.isIn(settings.files()))
                .map(BootFile::name)
                .toList();
    }

    /**
     * Returns the installer's abilities and the address that hosts are given. The abilities are read at each call,
     * since the boot files may be rebuilt while the daemon runs.
     */
    public BootSetup setup() {
        return new BootSetup(
                AbilityNames.in(settings.files()),
                settings.told(httpPort).address(),
                BootCatalog.extrasIn(settings.files()));
    }

    /** Returns why no ISO can be served right now, or null if one can. */
    public @Nullable String isoObstacle() {
        try {
            BaseIso.in(settings.files(), Architecture.X86_64);
            return null;
        } catch (IOException e) {
            return e.getMessage();
        }
    }

    public URI isoUrl(String attempt, String key) {
        return BootUrls.iso(settings.told(httpPort), attempt, key);
    }

    /** Returns the URL at which hosts and BMCs reach this path on the plain port. */
    public URI plainUrl(String path) {
        return URI.create(BootUrls.at(settings.told(httpPort), path));
    }

    public CompletionStage<Void> close() {
        return closeAll().toCompletionStage();
    }

    private Future<Void> closeAll() {
        return Future.join(closers.stream().map(Supplier::get).toList()).mapEmpty();
    }
}
