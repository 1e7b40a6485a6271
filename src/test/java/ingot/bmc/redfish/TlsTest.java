package ingot.bmc.redfish;

import static ingot.bmc.redfish.FakeBmc.SYSTEM;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.bmc.Bmc;
import ingot.fleet.BmcAddress;
import ingot.fleet.BmcAddress.Protocol;
import ingot.fleet.BmcSpec;
import ingot.fleet.BmcSpec.Trust;
import ingot.fleet.BmcTuning;
import ingot.status.Power;
import ingot.status.report.BmcFault;
import ingot.status.report.BmcFault.Kind;
import ingot.status.report.Greeting;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.core.net.NetServer;
import java.io.OutputStream;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.MessageDigest;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Base64;
import java.util.Collections;
import java.util.Date;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import javax.net.ssl.KeyManagerFactory;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests which certificates the Redfish driver trusts, and how it reports the others. */
class TlsTest extends OnVertx {
    private static final Instant FAR_OFF = Instant.parse("9999-01-01T00:00:00Z");
    private static final String TRUST_STORE = "javax.net.ssl.trustStore";

    private final Identity ca = Identity.issue(null, "CA", FAR_OFF);
    private final Identity factory = Identity.issue(ca, "ILO0001", FAR_OFF);
    private final FakeBmc fake = serve(factory);

    private record Identity(KeyPair keys, X509Certificate certificate) {
        /** Issues a certificate. If the issuer is null, the certificate is a self-signed CA. */
        static Identity issue(@Nullable Identity issuer, String name, Instant until) {
            return issue(issuer, name, until, "EC", 256);
        }

        static Identity issue(@Nullable Identity issuer, String name, Instant until, String algorithm, int bits) {
            try {
                var generator = KeyPairGenerator.getInstance(algorithm);
                generator.initialize(bits);
                KeyPair keys = generator.generateKeyPair();
                int nameType = name.equals("127.0.0.1") ? GeneralName.iPAddress : GeneralName.dNSName;
                var signer = new JcaContentSignerBuilder("SHA256withECDSA")
                        .build((issuer == null ? keys : issuer.keys).getPrivate());
                var signed = new JcaX509v3CertificateBuilder(
                                new X500Name("CN=CA"),
                                BigInteger.ONE,
                                Date.from(Instant.EPOCH),
                                Date.from(until),
                                new X500Name("CN=" + name),
                                keys.getPublic())
                        .addExtension(Extension.basicConstraints, true, new BasicConstraints(issuer == null))
                        .addExtension(
                                Extension.subjectAlternativeName,
                                false,
                                new GeneralNames(new GeneralName(nameType, name)))
                        .build(signer);
                return new Identity(keys, new JcaX509CertificateConverter().getCertificate(signed));
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        }

        String fingerprint() throws Exception {
            return "sha256:"
                    + HexFormat.of()
                            .formatHex(MessageDigest.getInstance("SHA-256").digest(certificate.getEncoded()));
        }

        String pem() throws Exception {
            return "-----BEGIN CERTIFICATE-----\n%s\n-----END CERTIFICATE-----\n"
                    .formatted(Base64.getMimeEncoder().encodeToString(certificate.getEncoded()));
        }
    }

    private FakeBmc serve(Identity identity) {
        return serve(identity, new HttpServerOptions());
    }

    private FakeBmc serve(Identity identity, HttpServerOptions options) {
        try {
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(null, null);
            store.setKeyEntry("bmc", identity.keys.getPrivate(), new char[0], new Certificate[] {identity.certificate});
            var keys = KeyManagerFactory.getInstance("PKIX");
            keys.init(store, new char[0]);
            return new FakeBmc(vertx, options.setSsl(true).setKeyCertOptions(KeyCertOptions.wrap(keys)));
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    private CompletionStage<Power> power(FakeBmc bmc, Trust trust) {
        return open(bmc.address(SYSTEM), trust, ADMIN, PATIENT).power();
    }

    private static BmcFault untrusted(String why, Identity shown) throws Exception {
        return new BmcFault(
                Kind.TLS_UNTRUSTED,
                "The BMC's certificate " + why + "; its fingerprint is " + shown.fingerprint() + ".");
    }

    @Test
    void acceptsAPinAnAuthorityOrAnything() throws Exception {
        String bundle = Identity.issue(null, "CA", FAR_OFF).pem() + ca.pem();
        for (Trust trust : List.of(
                new Trust.Fingerprint(factory.fingerprint()), new Trust.Authority(bundle), new Trust.Insecure())) {
            assertEquals(Power.OFF, await(power(fake, trust)));
        }
    }

    private Greeting greet(FakeBmc bmc, Trust trust, BmcTuning tuning) {
        bmc.put(FakeBmc.ROOT, GreetingTest.SERVICE_ROOT);
        return await(redfish(vertx, PATIENT)
                .open(new BmcSpec(bmc.address(""), "bmc", trust, null, tuning), ADMIN)
                .greet());
    }

    @Test
    void aGreetingShowsTheCertificateAndJudgesItAsALoginDoes() throws Exception {
        Map<Trust, Boolean> trusted = Map.of(
                new Trust.Fingerprint(factory.fingerprint()), true,
                new Trust.Authority(ca.pem()), true,
                new Trust.Insecure(), true,
                new Trust.SystemStore(), false,
                new Trust.Fingerprint(ca.fingerprint()), false,
                new Trust.Authority(Identity.issue(null, "CA", FAR_OFF).pem()), false);
        for (BmcTuning tuning : List.of(BmcTuning.NONE, LegacyTlsTest.LEGACY)) {
            for (Trust trust : trusted.keySet())
                assertEquals(new Greeting(factory.fingerprint(), trusted.get(trust)), greet(fake, trust, tuning));
        }
        assertEquals(Collections.nCopies(12, "GET " + FakeBmc.ROOT), fake.routes());
    }

    @Test
    void legacyTlsWeakensNoCheckOfTheCertificate() throws Exception {
        Function<Trust, Bmc> trusting = trust -> redfish(vertx, PATIENT)
                .open(new BmcSpec(fake.address(SYSTEM), "bmc", trust, null, LegacyTlsTest.LEGACY), ADMIN);
        for (Trust strict : List.of(new Trust.SystemStore(), new Trust.Fingerprint(ca.fingerprint())))
            assertEquals(
                    Kind.TLS_UNTRUSTED, fault(trusting.apply(strict).power()).kind());
        assertEquals(List.of(), fake.routes());
        assertEquals(
                Power.OFF, await(trusting.apply(new Trust.Authority(ca.pem())).power()));
    }

    @Test
    void anUntrustedBmcHearsNothingAndItsFingerprintIsPrinted() throws Exception {
        assertEquals(
                untrusted("is not trusted by this system for that address", factory),
                fault(power(fake, new Trust.SystemStore())));
        assertEquals(
                untrusted("is not the pinned one", factory),
                fault(power(fake, new Trust.Fingerprint(ca.fingerprint()))));
        assertEquals(
                untrusted("is not valid under the given CA", factory),
                fault(power(
                        fake,
                        new Trust.Authority(Identity.issue(null, "CA", FAR_OFF).pem()))));
        assertEquals(List.of(), fake.routes());
    }

    @Test
    void oneHostsTrustIsNotLentToAnotherOnTheSameConnection() throws Exception {
        var redfish = redfish(vertx, PATIENT);
        Function<Trust, Bmc> trusting =
                trust -> redfish.open(new BmcSpec(fake.address(SYSTEM), "bmc", trust, null, BmcTuning.NONE), ADMIN);
        for (Trust strict : List.of(new Trust.SystemStore(), new Trust.Fingerprint(ca.fingerprint()))) {
            await(trusting.apply(new Trust.Insecure()).power());
            fake.heard.clear();
            assertEquals(
                    Kind.TLS_UNTRUSTED, fault(trusting.apply(strict).power()).kind());
            assertEquals(List.of(), fake.routes());
        }
    }

    @Test
    void anExpiredCertificatePassesOnlyByItsPin() throws Exception {
        Identity expired = Identity.issue(ca, "ILO0002", Instant.EPOCH.plusSeconds(1));
        FakeBmc old = serve(expired);
        assertEquals(
                untrusted("is not valid under the given CA", expired),
                fault(power(old, new Trust.Authority(ca.pem()))));
        assertEquals(Power.OFF, await(power(old, new Trust.Fingerprint(expired.fingerprint()))));
    }

    @Test
    void theSystemsTrustAlsoChecksTheName(@TempDir Path dir) throws Exception {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        store.setCertificateEntry("ca", ca.certificate);
        try (OutputStream out = Files.newOutputStream(dir.resolve("trust"))) {
            store.store(out, new char[0]);
        }
        String before = System.setProperty(TRUST_STORE, dir.resolve("trust").toString());
        try {
            FakeBmc named = serve(Identity.issue(ca, "127.0.0.1", FAR_OFF));
            assertEquals(Power.OFF, await(power(named, new Trust.SystemStore())));
            assertTrue(greet(named, new Trust.SystemStore(), BmcTuning.NONE).trusted());
            assertEquals(
                    Kind.TLS_UNTRUSTED,
                    fault(power(fake, new Trust.SystemStore())).kind());
        } finally {
            System.getProperties().compute(TRUST_STORE, (name, ours) -> before);
        }
    }

    @Test
    void namesACaFileWithoutACertificate() {
        assertEquals(
                new BmcFault(Kind.TLS_UNTRUSTED, "The given CA file contains no certificate in PEM form."),
                fault(power(fake, new Trust.Authority("not PEM"))));
        await(fake.hungUp);
    }

    @Test
    void tellsAFailedHandshakeFromADroppedOne() {
        assertEquals(
                new BmcFault(
                        Kind.REJECTED,
                        "The TLS handshake failed: the BMC speaks plain HTTP on this port, or only outdated TLS. "
                                + BmcTls.ADVICE),
                handshakeWith("HTTP/1.1 400 Bad Request\r\n\r\n"));
        assertEquals(Kind.SILENT, handshakeWith("").kind());
    }

    private BmcFault handshakeWith(String answer) {
        NetServer server = await(vertx.createNetServer()
                .connectHandler(socket -> socket.handler(hello -> socket.end(Buffer.buffer(answer))))
                .listen(0, "127.0.0.1"));
        var address = new BmcAddress(Protocol.REDFISH, "127.0.0.1", server.actualPort(), "");
        return fault(open(address, new Trust.Insecure(), ADMIN, PATIENT).power());
    }
}
