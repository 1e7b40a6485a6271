package ingot.cluster.pki;

import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;

/** Generates key pairs, and checks whether two keys form a pair. */
public final class Keys {
    private Keys() {}

    /** Returns an RSA key pair, which is what kubeadm makes for a certificate authority by default. */
    static KeyPair rsa() {
        return generate("RSA", 2048);
    }

    public static KeyPair p256() {
        return generate("EC", 256);
    }

    private static KeyPair generate(String algorithm, int bits) {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
            generator.initialize(bits);
            return generator.generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    static String signatureOf(PrivateKey key) {
        return switch (key.getAlgorithm()) {
            case "RSA" -> "SHA256withRSA";
            case "EC", "ECDSA" -> "SHA256withECDSA";
            default -> "Ed25519";
        };
    }

    static boolean match(PrivateKey key, PublicKey other) {
        try {
            Signature signature = Signature.getInstance(signatureOf(key));
            signature.initSign(key);
            byte[] signed = signature.sign();
            signature = Signature.getInstance(signatureOf(key));
            signature.initVerify(other);
            return signature.verify(signed);
        } catch (GeneralSecurityException e) {
            return false;
        }
    }
}
