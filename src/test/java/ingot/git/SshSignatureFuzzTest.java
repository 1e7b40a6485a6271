package ingot.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.Fuzz;
import ingot.Noise;
import io.vertx.core.buffer.Buffer;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;

class SshSignatureFuzzTest {
    private static final DaemonKey KEY = Author.keyOf("person");
    private static final byte[] PAYLOAD = "tree 0\nauthor a\ncommitter a\n\nText\n".getBytes(UTF_8);
    private static final String ARMOR = KEY.sign(PAYLOAD);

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
            String signer = SshSignature.signer(new Signature(armor, PAYLOAD));
            if (signer == null) return false;
            assertEquals(KEY.publicKey(), "ssh-ed25519 " + signer);
            assertNull(SshSignature.signer(new Signature(
                    armor, Noise.damage(random, Buffer.buffer(PAYLOAD)).getBytes())));
            return true;
        });
    }

    @Test
    void aLineOfAllowedSignersIsRefusedOrHasAKeyThatItHolds() {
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
