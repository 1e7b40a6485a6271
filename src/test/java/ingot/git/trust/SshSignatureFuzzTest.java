package ingot.git.trust;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.git.harness.Author;
import ingot.harness.Fuzz;
import ingot.harness.Noise;
import io.vertx.core.buffer.Buffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.apache.sshd.common.util.buffer.ByteArrayBuffer;
import org.bouncycastle.crypto.params.Ed25519PrivateKeyParameters;
import org.bouncycastle.crypto.signers.Ed25519Signer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SshSignatureFuzzTest {
    private static final DaemonSigningKey KEY = Author.keyOf("person");
    private static final byte[] PAYLOAD = "tree 0\nauthor a\ncommitter a\n\nText\n".getBytes(UTF_8);
    private static final String ARMOR = KEY.sign(PAYLOAD);
    private static final byte[] PLAIN_KEY =
            Base64.getDecoder().decode(KEY.publicKey().split(" ", -1)[1]);

    @Test
    void aChangedSignatureNamesItsMakerOrNobody() {
        List<String> lines = ARMOR.lines().toList();
        Buffer wire = Buffer.buffer(Base64.getDecoder().decode(String.join("", lines.subList(1, lines.size() - 1))));
        Fuzz.run("SSH signatures", 500, random -> {
            String armor = random.nextBoolean()
                    ? Noise.mutate(random, ARMOR, lines)
                    : String.join(
                            "\n",
                            lines.get(0),
                            Base64.getEncoder()
                                    .encodeToString(Noise.mutate(random, wire).getBytes()),
                            lines.get(lines.size() - 1));
            String signer = SshSignature.signer(new CommitSignature(armor, PAYLOAD));
            if (signer == null) return false;
            assertEquals(KEY.publicKey(), "ssh-ed25519 " + signer);
            assertNull(SshSignature.signer(new CommitSignature(
                    armor, Noise.damage(random, Buffer.buffer(PAYLOAD)).getBytes())));
            return true;
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 100, 5000})
    void aKeyOfNestedCertificatesNamesNobody(int depth) {
        byte[] key = PLAIN_KEY;
        for (int level = 0; level < depth; level++) key = certificateBy(key);
        String armor = SshSignature.make("ssh-ed25519", key, PAYLOAD, signed -> new byte[64]);
        assertNull(SshSignature.signer(new CommitSignature(armor, PAYLOAD)));
    }

    @ParameterizedTest
    @CsvSource({"sha256, SHA-256, true", "sha512, SHA-512, true", "sha1, SHA-1, false", "md5, MD5, false"})
    void onlyTheHashesOfOpenSshCount(String hash, String javaName, boolean counts) throws GeneralSecurityException {
        var signed = new ByteArrayBuffer();
        signed.putRawBytes("SSHSIG".getBytes(UTF_8));
        for (String field : List.of("git", "", hash)) signed.putString(field);
        signed.putBytes(MessageDigest.getInstance(javaName).digest(PAYLOAD));
        var secret = new Ed25519PrivateKeyParameters(new byte[32]);
        var signer = new Ed25519Signer();
        signer.init(true, secret);
        signer.update(signed.getCompactData(), 0, signed.available());

        var wire = new ByteArrayBuffer();
        wire.putRawBytes("SSHSIG".getBytes(UTF_8));
        wire.putUInt(1);
        wire.putBytes(
                SshSignature.named("ssh-ed25519", secret.generatePublicKey().getEncoded()));
        for (String field : List.of("git", "", hash)) wire.putString(field);
        wire.putBytes(SshSignature.named("ssh-ed25519", signer.generateSignature()));
        String armor = "-----BEGIN SSH SIGNATURE-----\n%s\n-----END SSH SIGNATURE-----"
                .formatted(Base64.getEncoder().encodeToString(wire.getCompactData()));

        assertEquals(counts, SshSignature.signer(new CommitSignature(armor, PAYLOAD)) != null);
    }

    /** Returns a certificate with the fields of PROTOCOL.certkeys, each left empty if it may be. */
    private static byte[] certificateBy(byte[] authority) {
        var out = new ByteArrayBuffer();
        out.putString("ssh-ed25519-cert-v01@openssh.com");
        out.putString("");
        out.putBytes(Arrays.copyOfRange(PLAIN_KEY, PLAIN_KEY.length - 32, PLAIN_KEY.length));
        out.putLong(0);
        out.putInt(1);
        out.putRawBytes(new byte[2 * Integer.BYTES + 2 * Long.BYTES + 3 * Integer.BYTES]);
        out.putBytes(authority);
        out.putBytes(SshSignature.named("ssh-ed25519", new byte[0]));
        return out.getCompactData();
    }

    @Test
    void aLineOfAllowedSignersIsRefusedOrGivesAKeyThatItContains() {
        String sound = "a@example.com namespaces=\"file,g?t\",valid-after=\"20200101Z\" " + KEY.publicKey() + " note";
        List<String> words = List.of("*", "!git", "\\E", ",valid-before=\"20300101\"", "ssh-rsa", "AAAA");
        Fuzz.run("allowed signers", 1000, random -> {
            String line = Noise.mutate(random, sound, words);
            SshSigner signer;
            try {
                signer = SshSigner.parse(line);
            } catch (IllegalArgumentException refused) {
                assertEquals(IllegalArgumentException.class, refused.getClass());
                return false;
            }
            assertTrue(line.contains(signer.key().replace("=", "")), line);
            return true;
        });
    }
}
