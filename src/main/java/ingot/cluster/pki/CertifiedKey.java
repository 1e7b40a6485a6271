package ingot.cluster.pki;

import ingot.cluster.ClusterException;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;

/** A private key with its certificate, and with any further certificates from the same file. */
public record CertifiedKey(List<X509Certificate> chain, PrivateKey key) {
    /**
     * Reads a certificate and its key, and checks that they match. The two names say in error messages where each text
     * came from, such as "the file pki/ca.key".
     */
    public static CertifiedKey read(String certificate, String certificateName, String key, String keyName) {
        var identity = new CertifiedKey(
                Pem.certificates(certificate, capital(certificateName)), Pem.privateKey(key, capital(keyName)));
        if (!Keys.match(identity.key, identity.certificate().getPublicKey()))
            throw new ClusterException("%s is not the key of %s.".formatted(capital(keyName), certificateName));
        return identity;
    }

    static String capital(String words) {
        return Character.toUpperCase(words.charAt(0)) + words.substring(1);
    }

    public X509Certificate certificate() {
        return chain.get(0);
    }

    public Instant expires() {
        return certificate().getNotAfter().toInstant();
    }

    @Override
    public String toString() {
        return "CertifiedKey[" + certificate().getSubjectX500Principal() + "]";
    }
}
