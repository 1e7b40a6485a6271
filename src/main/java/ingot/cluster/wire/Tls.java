package ingot.cluster.wire;

import ingot.cluster.pki.CertifiedKey;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * The certificate authorities that a connection trusts, and the client certificate that it presents. The system's own
 * authorities are never trusted.
 */
public record Tls(
        List<X509Certificate> authorities, @Nullable CertifiedKey client) {
    public KeyManager[] keyManagers() {
        try {
            KeyStore store = emptyStore();
            if (client != null)
                store.setKeyEntry(
                        "client", client.key(), new char[0], client.chain().toArray(X509Certificate[]::new));
            KeyManagerFactory factory = KeyManagerFactory.getInstance("SunX509");
            factory.init(store, new char[0]);
            return factory.getKeyManagers();
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException(e);
        }
    }

    TrustManager[] trustManagers() {
        try {
            KeyStore store = emptyStore();
            for (int i = 0; i < authorities.size(); i++) store.setCertificateEntry("ca" + i, authorities.get(i));
            TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
            factory.init(store);
            return factory.getTrustManagers();
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException(e);
        }
    }

    /**
     * Returns an empty JKS store. The store never leaves memory, and PKCS12 would spend time on stretching an empty
     * password.
     */
    private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        return store;
    }
}
