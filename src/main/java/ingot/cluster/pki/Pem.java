package ingot.cluster.pki;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import ingot.cluster.ClusterException;
import java.io.IOException;
import java.io.StringReader;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.openssl.PEMEncryptedKeyPair;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfo;

/**
 * Reads and writes PEM text. The parameter {@code what} names the text at the start of an error message, as in "The
 * file pki/ca.crt".
 */
public final class Pem {
    private Pem() {}

    /**
     * Returns the text without the byte order mark and white space that editors add. Go's PEM reader, and so kubeadm,
     * skips a block that follows a byte order mark.
     */
    public static String tidy(String text) {
        return text.replace("\uFEFF", "").strip().lines().map(String::strip).collect(joining("\n", "", "\n"));
    }

    /** Returns the certificates in the text, and throws if there are none. */
    public static List<X509Certificate> certificates(String text, String what) {
        List<X509Certificate> found = new ArrayList<>();
        try {
            for (Object block : blocks(text, what)) {
                if (block instanceof X509CertificateHolder holder)
                    found.add(new JcaX509CertificateConverter().getCertificate(holder));
            }
        } catch (GeneralSecurityException e) {
            throw damaged(what);
        }
        if (found.isEmpty()) throw new ClusterException(what + " contains no PEM certificate.");
        return List.copyOf(found);
    }

    public static PrivateKey privateKey(String text, String what) {
        for (Object block : blocks(text, what)) {
            if (block instanceof PEMEncryptedKeyPair || block instanceof PKCS8EncryptedPrivateKeyInfo)
                throw new ClusterException(what + " is locked with a passphrase.");
            Object key = block instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : block;
            try {
                if (key instanceof PrivateKeyInfo info) return new JcaPEMKeyConverter().getPrivateKey(info);
            } catch (IOException e) {
                throw damaged(what);
            }
        }
        throw new ClusterException(what + " contains no PEM private key.");
    }

    /** Returns the public keys in the text, and throws if there are none. */
    static List<PublicKey> publicKeys(String text, String what) {
        List<PublicKey> found = new ArrayList<>();
        try {
            for (Object block : blocks(text, what)) {
                if (block instanceof SubjectPublicKeyInfo info) found.add(new JcaPEMKeyConverter().getPublicKey(info));
            }
        } catch (IOException e) {
            throw damaged(what);
        }
        if (found.isEmpty()) throw new ClusterException(what + " contains no PEM public key.");
        return found;
    }

    private static List<Object> blocks(String text, String what) {
        List<Object> blocks = new ArrayList<>();
        try (var parser = new PEMParser(new StringReader(tidy(text)))) {
            for (Object block = parser.readObject(); block != null; block = parser.readObject()) blocks.add(block);
        } catch (IOException | RuntimeException e) {
            throw damaged(what);
        }
        return blocks;
    }

    private static ClusterException damaged(String what) {
        return new ClusterException(what + " is damaged or cut short.");
    }

    public static String of(X509Certificate certificate) {
        try {
            return block("CERTIFICATE", certificate.getEncoded());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    public static String of(PrivateKey key) {
        return block("PRIVATE KEY", key.getEncoded());
    }

    public static String block(String type, byte[] der) {
        String body = Base64.getMimeEncoder(64, "\n".getBytes(US_ASCII)).encodeToString(der);
        return "-----BEGIN %s-----\n%s\n-----END %s-----\n".formatted(type, body, type);
    }
}
