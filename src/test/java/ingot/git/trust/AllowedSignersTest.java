package ingot.git.trust;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.git.harness.Author;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AllowedSignersTest {
    private static final DaemonSigningKey KEY = Author.keyOf("person");
    private static final String HEADERS = "tree 0\nauthor a\ncommitter a\n";
    private static final String COMMIT = HEADERS + "gpgsig "
            + KEY.sign((HEADERS + "\nText\n").getBytes(UTF_8)).replace("\n", "\n ") + "\n\nText\n";

    private static AllowedSigners of(String text) {
        return new AllowedSigners(new AllowedSigners.Texts(
                Map.of(Path.of("signers"), text.replace("PUBLIC_KEY", KEY.publicKey())), List.of()));
    }

    private static @Nullable String objection(String text, String commit) {
        assertEquals(List.of(), of(text).faults);
        return of(text).objection(
                        commit.getBytes(UTF_8),
                        Instant.parse("2020-06-01T00:00:00Z"),
                        Instant.parse("2021-06-01T00:00:00Z"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a@example.com PUBLIC_KEY",
                "\uFEFF# People\r\n\r\n  a@example.com,b@example.com\tPUBLIC_KEY a \"comment \r\n",
                "\"a b\" namespaces=\"file,g?t\" PUBLIC_KEY",
                "* NAMESPACES=\"*,!file\",valid-after=\"20200101\",valid-before=\"202201010000Z\" PUBLIC_KEY",
                "a namespaces=\"file\" PUBLIC_KEY\na PUBLIC_KEY"
            })
    void allows(String text) {
        assertNull(objection(text, COMMIT));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "a namespaces=\"file\" PUBLIC_KEY | namespace git",
                "a namespaces=\"*,!git\" PUBLIC_KEY | namespace git",
                "a valid-after=\"20210101\" PUBLIC_KEY | dates of validity",
                "a valid-before=\"20210101\" PUBLIC_KEY | dates of validity"
            })
    void refuses(String text, String why) {
        assertTrue(objection(text, COMMIT).contains(why));
    }

    @Test
    void aChangedCommitDoesNotVerify() {
        assertEquals("has an SSH signature that does not verify", objection("a PUBLIC_KEY", COMMIT + "More\n"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "PUBLIC_KEY a@example.com | has no name",
                "a ssh-ed25519 AAAAC3NzaC1lZDI1 | cut short",
                "a cert-authority PUBLIC_KEY | cert-authority is not supported",
                "a namespace=\"git\" PUBLIC_KEY | the options are",
                "a valid-before=20210101 PUBLIC_KEY | double quotes",
                "a valid-before=\"20210231\" PUBLIC_KEY | YYYYMMDD",
                "a valid-after=\"20220101\",valid-before=\"20210101\" PUBLIC_KEY | not later",
                "-----BEGIN OPENSSH PRIVATE KEY----- | private key",
                "-----BEGIN PGP PUBLIC KEY BLOCK----- | no END line",
                "hunter2 | this is not"
            })
    void namesABadLineWithoutQuotingIt(String line, String why) {
        String fault = String.join("", of("a PUBLIC_KEY\n" + line).faults);
        assertTrue(fault.startsWith("signers:2: ") && fault.contains(why), fault);
        assertFalse(fault.contains(line), fault);
    }

    @Test
    void aFileWithoutKeysIsAFault() {
        assertEquals(List.of("The files of --allowed-signers list no key."), of("# Nobody\n").faults);
    }
}
