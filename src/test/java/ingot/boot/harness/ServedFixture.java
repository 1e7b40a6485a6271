package ingot.boot.harness;

import ingot.boot.BootService;
import ingot.boot.BootSettings;
import ingot.boot.DhcpMode;
import ingot.boot.Order;
import ingot.boot.http.ImagePaths;
import ingot.boot.http.TlsIdentity;
import ingot.boot.image.FirmwareCache;
import ingot.boot.image.ImageCache;
import ingot.fleet.Profile;
import ingot.simulator.Placeholders;
import ingot.status.report.ImageState;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.spec.ECGenParameterSpec;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Starts a boot service on free loopback ports for each test, with placeholder boot files and a verified image. */
public abstract class ServedFixture {
    protected final Vertx vertx = Vertx.vertx();
    protected final FakeHosts hosts = new FakeHosts();
    protected final KeyPair key = newKey();

    @TempDir
    protected Path dir;

    protected ImageCache images;
    protected FirmwareCache firmware;
    protected Profile.Image image;
    protected BootService service;

    public static KeyPair newKey() {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(new ECGenParameterSpec("secp256r1"));
            return generator.generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    @BeforeEach
    void serve() throws IOException {
        Placeholders.writeBootFiles(dir);
        image = Placeholders.writeImage(dir.resolve("disk.raw.gz"), "test");
        images = new ImageCache(dir.resolve("cache"));
        firmware = new FirmwareCache(dir.resolve("firmware"), images, path -> service.plainUrl(path));
        Waits.until("image verified", () -> images.state(image) instanceof ImageState.Verified);
        service = start(settings(0, DhcpMode.SERVER, 0, 0), key);
    }

    @AfterEach
    void stop() {
        images.close();
        firmware.close();
        Waits.result(vertx.close().toCompletionStage());
    }

    protected BootService start(BootSettings settings, KeyPair tlsKey) {
        return Waits.result(BootService.start(vertx, settings, hosts, images, firmware, tlsKey));
    }

    /** Returns settings for a boot service on loopback that serves this test's directory. */
    protected BootSettings settings(int port, DhcpMode dhcp, int dhcpPort, int tftpPort) {
        return new BootSettings(
                "127.0.0.1", port, dhcp, null, dir, dhcpPort, tftpPort, BootSettings.TFTP_BLOCK_SIZE, null);
    }

    protected int tlsPort() {
        return service.httpPort() + 1;
    }

    protected String pin() {
        return TlsIdentity.pin(key.getPublic());
    }

    protected String plain(String path) {
        return "http://127.0.0.1:" + service.httpPort() + path;
    }

    protected String callUrl(String name) {
        return "https://127.0.0.1:" + tlsPort() + "/v1/attempts/" + FakeHosts.ATTEMPT + "/" + name;
    }

    protected String imageUrl(String token) {
        return plain(new ImagePaths(key)
                .of(FakeHosts.ATTEMPT, token, image.checksum().replace("sha256:", "")));
    }

    protected Order.Write write(@Nullable String userData) {
        return FakeHosts.write(
                FakeHosts.host("node-01", FakeHosts.MAC, FakeHosts.NETWORK), FakeHosts.ATTEMPT, image, userData);
    }
}
