package ingot.reconcile;

import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.boot.DhcpMode;
import ingot.boot.http.ImagePaths;
import ingot.boot.http.TlsIdentity;
import ingot.decide.cluster.ClusterHost;
import ingot.fleet.DesiredState;
import ingot.fleet.Mac;
import ingot.git.trust.DaemonSigningKey;
import ingot.harness.Release010;
import ingot.secrets.Credentials;
import ingot.secrets.Key;
import ingot.secrets.Secrets;
import ingot.status.host.HostRecord;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.lang.reflect.RecordComponent;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Pins everything that is derived from the key to the values of release 0.1.0. Installed systems, running installers,
 * BMCs and clusters keep these values through an upgrade of the daemon. {@code e2e.FromRelease010Test} checks the
 * signatures of status files.
 */
class KeyedValuesTest {
    private final Key key = Release010.key();
    private Engine engine;

    /** The engine is never started, so most of its ports need do nothing. */
    @BeforeEach
    void makeEngine() throws ReflectiveOperationException {
        Class<?>[] types = Stream.of(Ports.class.getRecordComponents())
                .map(RecordComponent::getType)
                .toArray(Class<?>[]::new);
        Ports ports = Ports.class
                .getConstructor(types)
                .newInstance(Stream.of(types).map(this::port).toArray());
        engine = new Engine(ports, new Options(Duration.ofMinutes(1), false, DhcpMode.SERVER, status -> false, null));
    }

    private Object port(Class<?> type) {
        if (type.isInstance(key)) return key;
        return Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    if (type == Ports.Isos.class) return URI.create(arguments[0] + "/" + arguments[1]);
                    return method.getReturnType() == Instant.class ? Instant.EPOCH : null;
                });
    }

    @Test
    void theTokenOfAnInstaller() throws IOException {
        HostRecord record = Release010.memberBeingRolled();
        engine.bootTable.update("host-1", null, record);
        assertEquals(
                "b10623798cdaa594fd2fbec2f6c697f3201f106aa2e62786ce6708fe02dc29bd",
                engine.bootTable.byMac(new Mac("52:54:00:00:00:11")).installer().token());
    }

    @Test
    void theTokenOfAnInstalledSystem() {
        assertEquals(
                "1d1485f21068372ac2b852005ac96af19da363f9bdf11ced5b0335c77b8a21e0",
                engine.bootTable.firstBootToken("cfbe41d6c183d3c6", "host-1"));
    }

    @Test
    void theUrlOfAnIso() throws IOException {
        assertEquals(
                "cfbe41d6c183d3c6/60205540bb13900e4024b8829b5b3f8b",
                engine.bootTable
                        .isoUrl(Release010.memberBeingRolled().attempt())
                        .toString());
    }

    @Test
    void thePathOfAnImage() {
        String digest = "ab".repeat(32);
        assertEquals(
                "/images/a1/b2/" + digest + "/f70618ffd1eed97c3706ad6c777f403a929009b143ce4e1d6800c07e5b515932",
                new ImagePaths(key.bootTlsKey()).of("a1", "b2", digest));
    }

    @Test
    void theBootstrapTokenOfAJoin() {
        assertEquals(
                "qotozq.76f052db72ada717",
                engine.joinOrders.token(ClusterHost.tokenId("cfbe41d6c183d3c6"), "cfbe41d6c183d3c6"));
    }

    /** With another digest, a daemon would offer a refused password again, and could lock the BMC's account. */
    @Test
    void theDigestOfALogin() {
        DesiredState fleet = Release010.declared();
        var line = new BmcChannel(engine.ports, () -> {});
        line.follow(
                fleet.hosts().get("plain"),
                new Secrets.Lookup.Found(new Credentials("admin", "new"), new Credentials("admin", "old"), false),
                fleet.policy(),
                HostRecord.NEW);
        assertEquals(
                "107a6ab932d50e15-d73173aa9d7c71fb", line.view().passwords().digest());
    }

    @Test
    void thePinOfTheBootService() {
        assertEquals(
                "MfM3L4Ptw/+1krjrptwe0ASERKGhXVvDq8Ql3Z/l5EU=",
                TlsIdentity.pin(key.bootTlsKey().getPublic()));
    }

    @Test
    void theKeyThatSignsCommits() {
        assertEquals(
                "ingot@localhost namespaces=\"git\" ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIDwhKe+o8Zm9cy0z9MnyfgcH1/2QaRNtzTeTGAq5RSRG",
                new DaemonSigningKey(key::sign).allowedSigner());
    }
}
