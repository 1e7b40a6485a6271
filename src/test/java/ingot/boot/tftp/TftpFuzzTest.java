package ingot.boot.tftp;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.harness.Fuzz;
import ingot.harness.Noise;
import io.vertx.core.buffer.Buffer;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Feeds mutated read requests to the TFTP parser. */
class TftpFuzzTest {
    private static final String REQUEST = "52-54-00-00-00-01/snponly.efi\noctet\ntsize\n0\nblksize\n1468\n";
    private static final List<String> WORDS = List.of("blksize\n", "tsize\n", "7", "65464", "../", "undionly.kpxe");

    @Test
    void aRequestSurvivesARoundTripAndGetsOnlyALoaderInBlocksOfASaneSize() {
        Fuzz.run("TFTP", 3000, random -> {
            Buffer packet = Tftp.withWords(
                    Tftp.READ, Noise.mutate(random, REQUEST, WORDS).lines().toList());
            if (random.nextBoolean()) packet = Noise.mutate(random, packet);
            if (Tftp.opcode(packet) != Tftp.READ) return false;
            List<String> words = Tftp.words(packet);
            assertEquals(words, Tftp.words(Tftp.withWords(Tftp.READ, words)));

            var request = new ReadRequest(words);
            if (!request.isOctet() || request.loader().isEmpty()) return false;
            assertTrue(words.get(0).contains(request.loader().get().name()), words::toString);
            assertFalse(words.get(0).contains(".."), words::toString);
            request.asker().ifPresent(mac -> assertTrue(words.get(0).contains("/"), words::toString));
            ReadRequest.Terms terms = request.negotiate(700, 1024);
            assertTrue(
                    terms.blockSize() >= 8
                            && terms.blockSize() <= 1024
                            && terms.options().size() <= 4,
                    terms::toString);
            return true;
        });
    }
}
