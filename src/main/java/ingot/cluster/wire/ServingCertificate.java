package ingot.cluster.wire;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** Reads a server's certificate, even if it has expired. Nothing is sent after the TLS handshake. */
public final class ServingCertificate {
    private static final int TIMEOUT_MILLIS = 3000;

    private ServingCertificate() {}

    /**
     * Returns when the server's certificate expires, or null if no server answers there with a certificate from one of
     * the given authorities. The method blocks.
     */
    public static @Nullable Instant expiry(String address, int port, Tls tls) {
        try (var plain = new Socket(Proxy.NO_PROXY)) {
            plain.connect(new InetSocketAddress(address, port), TIMEOUT_MILLIS);
            plain.setSoTimeout(TIMEOUT_MILLIS);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(tls.keyManagers(), new TrustManager[] {new SignedBy(tls)}, null);
            try (var socket = (SSLSocket) context.getSocketFactory().createSocket(plain, address, port, true)) {
                socket.startHandshake();
                var shown = (X509Certificate) socket.getSession().getPeerCertificates()[0];
                return shown.getNotAfter().toInstant();
            }
        } catch (IOException | GeneralSecurityException e) {
            return null;
        }
    }

    private record SignedBy(Tls tls) implements X509TrustManager {
        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
            for (X509Certificate authority : tls.authorities()) {
                try {
                    chain[0].verify(authority.getPublicKey());
                    return;
                } catch (GeneralSecurityException e) {
                    // The next authority may have signed the certificate.
                }
            }
            throw new CertificateException("another authority");
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
            throw new CertificateException("not a server");
        }

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
