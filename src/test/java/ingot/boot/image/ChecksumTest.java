package ingot.boot.image;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.harness.Fuzz;
import ingot.harness.Noise;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests how an image's digest is found in the many forms of checksum file. */
class ChecksumTest {
    private static Optional<Checksum> find(String form) {
        return Checksum.find(
                form.replace("HEX", "AB".repeat(32)).replace("OTHER", "cd".repeat(32)), "/v1/amd64/disk.raw");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "HEX",
                "\uFEFFHEX\r\n",
                "# made today\nsha256:HEX\n",
                "HEX  -",
                "OTHER  old-disk.raw\nHEX  disk.raw\n",
                "OTHER *disk.raw.xz\r\nHEX *disk.raw\r\n",
                "HEX  ./disk.raw",
                "HEX  /srv/build/disk.raw",
                "OTHER  output/notes.txt\nHEX  output/disk.raw",
                "SHA256 (C:\\build\\disk.raw) = HEX",
                "-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\n# disk.raw: 5 bytes\nSHA3-256 (disk.raw) = OTHER\nSHA256 (disk.raw) = HEX\n",
                "OTHER  disk.raw\nOTHER  arm64/disk.raw\nHEX  amd64/disk.raw",
                "-----BEGIN PGP SIGNED MESSAGE-----\r\nHash: SHA256\r\n\r\nHEX\r\n-----BEGIN PGP SIGNATURE-----\r\n\r\niQ==\r\n",
                "# MD5 HASH\nd41d8cd98f00b204e9800998ecf8427e  disk.raw\n# SHA256 HASH\nHEX\tdisk.raw",
                "SHA2-256(disk.raw)= HEX"
            })
    void findsTheDigest(String form) {
        assertEquals(Optional.of(new Checksum("ab".repeat(32))), find(form));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "<html>",
                "HEX  other.raw",
                "HEX\nOTHER",
                "HEX  arm64/disk.raw\nOTHER  s390x/disk.raw",
                "HEX  k.raw",
                "# HEX  disk.raw",
                "d41d8cd98f00b204e9800998ecf8427e  disk.raw"
            })
    void takesNoOtherFilesDigest(String form) {
        assertEquals(Optional.empty(), find(form));
    }

    @Test
    void anyFileGivesNothingOrADigestThatItContains() {
        String hex = "AB".repeat(32);
        List<String> files = List.of(
                "sha256:" + hex + "\n",
                "cd".repeat(64) + "  old.raw\n" + hex + " *./amd64/disk.raw\n",
                "-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\nSHA256 (disk.raw) = " + hex
                        + "\n-----BEGIN PGP SIGNATURE-----\n");
        List<String> words = List.of(hex, "disk.raw", "#", "- ", "*", "(", ") = ", "Hash:");
        Fuzz.run("checksum files", 2000, random -> {
            String text = Noise.mutate(random, Noise.oneOf(random, files), words);
            Optional<String> found = Checksum.find(text, "/v1/amd64/disk.raw").map(Checksum::hex);
            found.ifPresent(digest -> assertTrue(
                    digest.matches("([0-9a-f]{64}){1,2}")
                            && Pattern.compile("(?i)" + digest)
                                    .matcher(text.replace("\uFEFF", ""))
                                    .find(),
                    digest));
            return found.isPresent();
        });
    }

    /** A pattern that backtracked over the spaces would take hours. */
    @Test
    @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void theLargestFilesAreReadToAnEnd() {
        assertEquals(Optional.empty(), find("HEX" + " ".repeat(4_000_000) + "disk\u0085raw"));
        assertEquals(Optional.empty(), find("a\n".repeat(2_000_000) + "HEX  disk.raw"));
    }
}
