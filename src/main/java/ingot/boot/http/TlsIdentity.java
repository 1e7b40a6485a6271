package ingot.boot.http;

import ingot.boot.BootException;
import ingot.fleet.Digests;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.PemKeyCertOptions;
import java.io.IOException;
import java.math.BigInteger;
import java.security.KeyPair;
import java.security.PublicKey;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.HexFormat;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** Makes the TLS port's certificate. Clients check only the key in it, so a new certificate is made at each start. */
public final class TlsIdentity {
    private TlsIdentity() {}

    /** Returns the key's pin, in the form that curl's {@code --pinnedpubkey} takes after {@code sha256//}. */
    public static String pin(PublicKey key) {
        return Base64.getEncoder().encodeToString(HexFormat.of().parseHex(Digests.sha256(key.getEncoded())));
    }

    static PemKeyCertOptions selfSigned(KeyPair key) {
        var name = new X500Name("CN=ingot boot service");
        try {
            byte[] certificate = new JcaX509v3CertificateBuilder(
                            name,
                            BigInteger.ONE,
                            Date.from(Instant.EPOCH),
                            Date.from(Instant.parse("9999-12-31T23:59:59Z")),
                            name,
                            key.getPublic())
                    .build(new JcaContentSignerBuilder("SHA256withECDSA").build(key.getPrivate()))
                    .getEncoded();
            return new PemKeyCertOptions()
                    .setCertValue(pem("CERTIFICATE", certificate))
                    .setKeyValue(pem("PRIVATE KEY", key.getPrivate().getEncoded()));
        } catch (OperatorCreationException | IOException e) {
            throw new BootException("Can't make the boot service's certificate: " + e.getMessage() + ".");
        }
    }

    private static Buffer pem(String label, byte[] der) {
        return Buffer.buffer("-----BEGIN %s-----\n%s\n-----END %s-----\n"
                .formatted(label, Base64.getMimeEncoder().encodeToString(der), label));
    }
}
