package ingot.git.trust;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.PublicKey;
import java.util.Arrays;
import java.util.Base64;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.signature.BuiltinSignatures;
import org.apache.sshd.common.util.buffer.Buffer;
import org.apache.sshd.common.util.buffer.ByteArrayBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Makes and checks signatures in OpenSSH's format (PROTOCOL.sshsig), in Git's namespace. Keys are passed in their wire
 * form, as Base64.
 *
 * <p>JGit's SSH verifier can't replace this class or {@link SshSigner} (as of JGit 7.8). It accepts signatures over
 * SHA-1 and MD5 hashes, and nested certificates overflow its stack. Its parser of allowed signers refuses valid lines,
 * such as those with several options, and accepts {@code cert-authority} and keys that are cut short.
 */
final class SshSignature {
    static final String NAMESPACE = "git";
    static final String BEGIN = "-----BEGIN SSH SIGNATURE-----";

    private static final String END = "-----END SSH SIGNATURE-----";
    private static final byte[] MAGIC = "SSHSIG".getBytes(US_ASCII);
    private static final Map<String, String> HASHES = Map.of("sha256", "SHA-256", "sha512", "SHA-512");

    /**
     * The longest signature that is read, which is twice what the largest RSA key needs. Without a limit, nested
     * certificates would overflow the stack, because the SSH library follows them by recursion.
     */
    private static final int MAX_ARMOR_LENGTH = 16_384;

    private SshSignature() {}

    /** Returns the key that made the signature, whether or not that key is allowed, or null if it does not verify. */
    static @Nullable String signer(CommitSignature signature) {
        String armor = signature.armor().strip();
        if (armor.length() > MAX_ARMOR_LENGTH || !armor.startsWith(BEGIN) || !armor.endsWith(END)) return null;
        try {
            Buffer in = new ByteArrayBuffer(
                    Base64.getMimeDecoder().decode(armor.substring(BEGIN.length(), armor.length() - END.length())));
            byte[] magic = new byte[MAGIC.length];
            in.getRawBytes(magic);
            if (!Arrays.equals(magic, MAGIC) || in.getInt() != 1) return null;
            byte[] key = in.getBytes();
            if (!in.getString().equals(NAMESPACE)) return null;
            in.getBytes();
            byte[] signed = signedData(in.getString(), signature.payload());
            return verifies(key, signed, in.getBytes()) ? Base64.getEncoder().encodeToString(key) : null;
        } catch (Exception malformed) {
            return null;
        }
    }

    private static boolean verifies(byte[] key, byte[] signed, byte[] signature) throws Exception {
        PublicKey publicKey = new ByteArrayBuffer(key).getRawPublicKey();
        String algorithm = new ByteArrayBuffer(signature).getString();
        // These two algorithms hash with SHA-1.
        if (algorithm.equals("ssh-rsa") || algorithm.equals("ssh-dss")) return false;
        if (!KeyUtils.getCanonicalKeyType(algorithm).equals(KeyUtils.getKeyType(publicKey))) return false;
        var verifier = BuiltinSignatures.fromFactoryName(algorithm).create();
        verifier.initVerifier(null, publicKey);
        verifier.update(null, signed);
        return verifier.verify(null, signature);
    }

    static String make(String algorithm, byte[] key, byte[] payload, UnaryOperator<byte[]> sign) {
        Buffer out = new ByteArrayBuffer();
        out.putRawBytes(MAGIC);
        out.putUInt(1);
        out.putBytes(key);
        out.putString(NAMESPACE);
        out.putString("");
        out.putString("sha512");
        out.putBytes(named(algorithm, sign.apply(signedData("sha512", payload))));
        return BEGIN + "\n" + Base64.getMimeEncoder(68, "\n".getBytes(UTF_8)).encodeToString(out.getCompactData())
                + "\n" + END;
    }

    /** Returns the wire form of a key or signature that consists of its algorithm's name and one value. */
    static byte[] named(String algorithm, byte[] content) {
        Buffer out = new ByteArrayBuffer();
        out.putString(algorithm);
        out.putBytes(content);
        return out.getCompactData();
    }

    /** Returns the key's fingerprint as {@code ssh-keygen -l} prints it. */
    static String fingerprint(String key) {
        return "SHA256:"
                + Base64.getEncoder()
                        .withoutPadding()
                        .encodeToString(hash("sha256", Base64.getDecoder().decode(key)));
    }

    private static byte[] signedData(String hash, byte[] payload) {
        Buffer out = new ByteArrayBuffer();
        out.putRawBytes(MAGIC);
        out.putString(NAMESPACE);
        out.putString("");
        out.putString(hash);
        out.putBytes(hash(hash, payload));
        return out.getCompactData();
    }

    private static byte[] hash(String name, byte[] content) {
        try {
            return MessageDigest.getInstance(HASHES.getOrDefault(name, "")).digest(content);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalArgumentException("SSH signatures hash with sha256 or sha512.", e);
        }
    }
}
