package ingot.bmc.redfish;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.bmc.BmcException;
import ingot.fleet.BmcSpec.Trust;
import ingot.fleet.Digests;
import ingot.status.report.BmcFault.Kind;
import io.vertx.core.http.HttpConnection;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/** Decides whether to trust one BMC's certificate, after the TLS handshake and before any request is sent. */
final class CertificateCheck {
    private final Trust trust;
    private List<Certificate> lastValidChain = List.of();

    CertificateCheck(Trust trust) {
        this.trust = trust;
    }

    Trust trust() {
        return trust;
    }

    boolean trusts(HttpConnection connection) {
        if (trust instanceof Trust.Fingerprint pin) return pin.sha256().equals(fingerprint(connection));
        if (trust instanceof Trust.Authority authority) return signedBy(authority, connection);
        return trust instanceof Trust.Insecure;
    }

    BmcException untrusted(HttpConnection connection, boolean legacyTls) {
        String why;
        if (trust instanceof Trust.Fingerprint) why = "is not the pinned one";
        else if (trust instanceof Trust.Authority) why = "is not valid under the given CA";
        else if (legacyTls) why = "is not named in bmc.tls, which bmc.legacyTls needs";
        else why = "is not trusted by this system for that address";
        return new BmcException(
                Kind.TLS_UNTRUSTED,
                "The BMC's certificate %s; its fingerprint is %s.".formatted(why, fingerprint(connection)));
    }

    /**
     * Returns whether the certificate is valid under the CA. The host name is not checked, because a BMC's certificate
     * names the BMC and not its address.
     */
    private boolean signedBy(Trust.Authority authority, HttpConnection connection) {
        X509Certificate[] chain = chain(connection).toArray(X509Certificate[]::new);
        try {
            if (List.of(chain).equals(lastValidChain)) {
                chain[0].checkValidity();
                return true;
            }
            // The key exchange decides which key usage the certificate must allow.
            String exchange = connection.sslSession().getCipherSuite().startsWith("TLS_RSA_") ? "RSA" : "UNKNOWN";
            manager(authority.pem()).checkServerTrusted(chain, exchange);
            lastValidChain = List.of(chain);
            return true;
        } catch (CertificateException e) {
            return false;
        }
    }

    private static X509TrustManager manager(String pem) {
        try {
            KeyStore anchors = KeyStore.getInstance(KeyStore.getDefaultType());
            anchors.load(null, null);
            var text = new ByteArrayInputStream(pem.getBytes(UTF_8));
            for (Certificate anchor : CertificateFactory.getInstance("X.509").generateCertificates(text)) {
                anchors.setCertificateEntry("ca" + anchors.size(), anchor);
            }
            if (anchors.size() == 0) throw new CertificateException();
            var factory = TrustManagerFactory.getInstance("PKIX");
            factory.init(anchors);
            return (X509TrustManager) factory.getTrustManagers()[0];
        } catch (GeneralSecurityException | IOException e) {
            throw new BmcException(Kind.TLS_UNTRUSTED, "The given CA file contains no certificate in PEM form.");
        }
    }

    static String fingerprint(HttpConnection connection) {
        try {
            return "sha256:" + Digests.sha256(chain(connection).get(0).getEncoded());
        } catch (CertificateException e) {
            throw new BmcException(Kind.TLS_UNTRUSTED, "The BMC's certificate can't be read.");
        }
    }

    private static List<Certificate> chain(HttpConnection connection) {
        try {
            return connection.peerCertificates();
        } catch (SSLPeerUnverifiedException e) {
            throw new BmcException(Kind.TLS_UNTRUSTED, "The BMC showed no certificate.");
        }
    }
}
