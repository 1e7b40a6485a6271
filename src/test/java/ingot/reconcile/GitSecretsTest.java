package ingot.reconcile;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import ingot.reconcile.secrets.SecretCache;
import ingot.secrets.DirectorySecrets;
import ingot.secrets.Key;
import ingot.secrets.Secrets.Lookup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Works on two files that sops 3.13.1 encrypted. In one only the values are encrypted, and in the other everything is.
 */
class GitSecretsTest extends WithSecrets {
    private static final Lookup LOGIN =
            Lookup.Found.of("operator", "correct horse", "old horse").fromGit();

    private static String sample(String name) throws IOException {
        return Files.readString(SAMPLES.resolve(name + ".yaml"));
    }

    private static Arguments change(String what, UnaryOperator<String> how) {
        return arguments(what, how);
    }

    static Stream<Arguments> harmless() {
        return Stream.of(
                change("as sops wrote it", text -> text),
                change("saved on Windows", text -> "\uFEFF" + text.replace("\n", "\r\n")),
                change("indented by two", text -> text.replaceAll("(?m)^    ", "  ")),
                change("with comments and markers", text -> "# Ours.\n---\n" + text + "...\n"),
                change("with values in quotes", text -> text.replaceAll("(?m): (ENC\\[.*)$", ": '$1'")));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("harmless")
    void bothKindsOpen(String what, UnaryOperator<String> how) throws IOException {
        commit("a.yaml", how.apply(sample("values")));
        commit("b.yaml", how.apply(sample("whole")));
        assertEquals(List.of(), problems());
        assertEquals(List.of(LOGIN, LOGIN), List.of(cache.credentials("bmc"), cache.credentials("whole")));
    }

    @Test
    void filesMayBeJoinedToEachOtherAndToAHost() throws IOException {
        commit("host.yaml", String.join("---\n", sample("values"), HOST, sample("whole")));
        assertEquals(List.of(), problems());
        assertEquals(List.of(LOGIN, LOGIN), List.of(cache.credentials("bmc"), cache.credentials("whole")));
    }

    static Stream<Arguments> tampering() {
        return Stream.of(
                change("a changed value", text -> text.replaceFirst("(password: ENC\\[AES256_GCM,data:)", "$1AAAA")),
                change("a value that is cut", text -> text.replaceFirst("(password: ENC.*),tag.*", "$1")),
                change(
                        "swapped values",
                        text -> text.replaceFirst("username:(.*\\s*)password:", "password:$1username:")),
                change("a renamed key", text -> text.replace("previousPassword:", "other:")),
                change("a removed value", text -> text.replaceFirst(" *previousPassword:.*\n", "")),
                change(
                        "a value posing as a comment",
                        text -> text.replaceFirst("(Password:.*)type:str", "$1type:comment")),
                change("an added field", text -> text.replace("\nstringData:", "\ntype: Opaque\nstringData:")),
                change("another time", text -> text.replace("lastmodified: \"2", "lastmodified: \"1")),
                change("a narrowed MAC", text -> text + "    mac_only_encrypted: true\n"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("tampering")
    void aTamperedFileIsRefusedAndOthersStillOpen(String what, UnaryOperator<String> how) throws IOException {
        commit("a.yaml", how.apply(sample("values")));
        commit("b.yaml", sample("whole"));
        assertRefused("bmc", "a.yaml", "MAC");
        assertEquals(LOGIN, cache.credentials("whole"));

        commit("a.yaml", sample("values"));
        commit("b.yaml", how.apply(sample("whole")));
        assertRefused("whole", "b.yaml", "MAC");
        assertEquals(LOGIN, cache.credentials("bmc"));
    }

    @Test
    void aSecretCannotBeRenamedWithoutTheKey() throws IOException {
        commit("a.yaml", sample("values").replace("name: bmc", "name: other"));
        assertRefused("other", "a.yaml", "MAC");
        assertRefused("bmc", "The repository has no Secret of that name.");
        commit("a.yaml", sample("whole").replaceFirst(" name: ENC.*", " name: bmc"));
        assertRefused("bmc", "a.yaml", "MAC");
    }

    @Test
    void aValueInPlainTextIsRefused() throws IOException {
        commit("a.yaml", sample("values").replaceFirst(" password: .*", " password: plain horse"));
        assertRefused("bmc", "a.yaml", "plain-text");
        assertTrue(problems().get(0).startsWith("a.yaml:1: a plain-text Secret is refused"));
    }

    @Test
    void anotherKeyIsToldItsRecipient() throws IOException {
        Key other = Key.generate();
        cache = new SecretCache(new DirectorySecrets(null), other, notices::add);
        commit("a.yaml", sample("values"));
        commit("b.yaml", sample("whole"));
        assertRefused("bmc", "a.yaml", "not encrypted to the key " + other.recipient());
        assertRefused("whole", "The Secret may be in b.yaml", other.recipient());
    }

    @Test
    void aFileThatIsNoLongerYamlIsNamed() throws IOException {
        commit("a.yaml", sample("values").replace("\nstringData:", "\n<<<<<<< HEAD\nstringData:"));
        assertRefused("bmc", "The Secret may be in a.yaml");
    }

    @Test
    void aNameThatIsThereTwiceServesNobody() throws IOException {
        commit("a.yaml", sample("values"));
        commit("b.yaml", sample("values"));
        assertRefused("bmc", "2 Secrets named 'bmc', in a.yaml, b.yaml");
        assertTrue(problems().get(0).startsWith("b.yaml:1: the Secret 'bmc' is also at a.yaml:1"));
    }

    @Test
    void theSecretsDirectoryWinsAndThatIsSaidOnce() throws IOException {
        commit("a.yaml", sample("values"));
        assertEquals(LOGIN, cache.credentials("bmc"));
        Path folder = Files.createDirectories(dir.resolve("secrets/bmc"));
        Files.writeString(folder.resolve("username"), "local\n");
        cache.refresh();
        assertEquals(
                new Lookup.Missing(
                        "The file bmc/password under --secrets-dir is missing. That folder hides the Secret in a.yaml."),
                cache.credentials("bmc"));
        Files.writeString(folder.resolve("password"), "new\n");
        Files.writeString(folder.resolve("previousPassword"), "old\n");
        assertTrue(cache.refresh());
        assertEquals(Lookup.Found.of("local", "new", "old"), cache.credentials("bmc"));
        assertEquals(List.of("The secret 'bmc' is under --secrets-dir, so the one in a.yaml is not used."), notices);
    }

    @Test
    void aSecretIsPartOfTheRevision() throws IOException {
        String before = desired.digest();
        commit("a.yaml", sample("values"));
        assertNotEquals(before, desired.digest());
    }
}
