package ingot.simulator.redfish;

import ingot.cluster.pki.Keys;
import ingot.fleet.Digests;
import io.vertx.core.net.KeyCertOptions;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.time.Instant;
import java.util.Date;
import javax.net.ssl.KeyManagerFactory;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/**
 * A certificate like the one that a BMC has from the factory: it is self-signed, and doesn't name the BMC's address.
 */
public record SelfSigned(KeyCertOptions keys, String fingerprint) {
    public static final SelfSigned SHARED = generate();

    private static SelfSigned generate() {
        try {
            KeyPair pair = Keys.p256();
            var name = new X500Name("CN=Simulated BMC");
            Date from = Date.from(Instant.EPOCH);
            Date until = Date.from(Instant.parse("9999-12-31T23:59:59Z"));
            Certificate certificate = new JcaX509CertificateConverter()
                    .getCertificate(
                            new JcaX509v3CertificateBuilder(name, BigInteger.ONE, from, until, name, pair.getPublic())
                                    .build(new JcaContentSignerBuilder("SHA256withECDSA").build(pair.getPrivate())));
            KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
            store.load(null, null);
            char[] noPassword = {};
            store.setKeyEntry("bmc", pair.getPrivate(), noPassword, new Certificate[] {certificate});
            var keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(store, noPassword);
            return new SelfSigned(KeyCertOptions.wrap(keys), "sha256:" + Digests.sha256(certificate.getEncoded()));
        } catch (GeneralSecurityException | OperatorCreationException | IOException e) {
            throw new IllegalStateException(e);
        }
    }
}
