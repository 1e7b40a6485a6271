package ingot.git.trust;

import ingot.git.objects.DaemonCommits;
import java.util.Base64;
import java.util.HexFormat;
import java.util.function.BinaryOperator;
import org.bouncycastle.crypto.params.Ed25519PrivateKeyParameters;
import org.bouncycastle.crypto.signers.Ed25519Signer;

/** The SSH key with which the daemon signs its commits. */
public final class DaemonSigningKey {
    private static final String ALGORITHM = "ssh-ed25519";

    private final Ed25519PrivateKeyParameters secret;
    private final byte[] wire;

    /**
     * Derives the key from the daemon's secret. The derivation must never change, because a later daemon knows this
     * one's commits by the key.
     *
     * @param mac returns 32 secret bytes, in hex, for a purpose and a text
     */
    public DaemonSigningKey(BinaryOperator<String> mac) {
        secret = new Ed25519PrivateKeyParameters(HexFormat.of().parseHex(mac.apply("commit-key", ALGORITHM)));
        wire = SshSignature.named(ALGORITHM, secret.generatePublicKey().getEncoded());
    }

    /** Returns the public key as a {@code .pub} file has it. */
    public String publicKey() {
        return ALGORITHM + " " + encoded();
    }

    /** Returns the key as a line of Git's allowed signers file. */
    public String allowedSigner() {
        return "%s namespaces=\"%s\" %s".formatted(DaemonCommits.EMAIL, SshSignature.NAMESPACE, publicKey());
    }

    private String encoded() {
        return Base64.getEncoder().encodeToString(wire);
    }

    public String sign(byte[] payload) {
        return SshSignature.make(ALGORITHM, wire, payload, data -> {
            var signer = new Ed25519Signer();
            signer.init(true, secret);
            signer.update(data, 0, data.length);
            return signer.generateSignature();
        });
    }

    public boolean signed(byte[] commit) {
        CommitSignature signature = CommitSignature.of(commit);
        return signature != null && encoded().equals(SshSignature.signer(signature));
    }
}
