package ingot.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import ingot.fleet.Digests;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyPair;
import java.security.Signature;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class KeyTest {
    /** An identity whose secret is the byte 0x42, 32 times. */
    private static final String IDENTITY = "AGE-SECRET-KEY-1GFPYYSJZGFPYYSJZGFPYYSJZGFPYYSJZGFPYYSJZGFPYYSJZGFPQ4EGAEX";

    private static final String RECIPIENT = "age1zvkyg2lqzraa2lnjvqej32nkuu0ues2s82hzrye869xeexvn73equnujwj";

    @TempDir
    Path dir;

    private Key load(String content) throws IOException {
        return Key.loadOrCreate(Files.writeString(dir.resolve("key"), content));
    }

    /** The expected values come from age-keygen and Python's cryptography package. */
    @Test
    void derivationsNeverChange() throws IOException {
        Key key = load(IDENTITY);
        assertEquals(RECIPIENT, key.recipient());
        assertEquals(
                "b333bd673a25d78d78fb719c9549c66ccbb6b029044958228112b10ebf1a5d82", key.sign("record", "node-01 é"));
        assertEquals(
                "31f3372f83edc3ffb592b8eba6dc1ed0048444a1a15d5bc3abc425dd9fe5e445",
                Digests.sha256(key.bootTlsKey().getPublic().getEncoded()));
    }

    @Test
    void purposeAndTextDoNotRunTogether() {
        Key key = Key.generate();
        assertNotEquals(key.sign("ab", "c"), key.sign("a", "bc"));
        assertNotEquals(key.sign("a", "b"), Key.generate().sign("a", "b"));
    }

    @Test
    void tlsKeyIsAPair() throws Exception {
        KeyPair pair = Key.generate().bootTlsKey();
        Signature ecdsa = Signature.getInstance("SHA256withECDSA");
        ecdsa.initSign(pair.getPrivate());
        byte[] signature = ecdsa.sign();
        ecdsa.initVerify(pair.getPublic());
        assertTrue(ecdsa.verify(signature));
    }

    @Test
    void readsTheFileAsAnEditorSavesIt() throws IOException {
        assertEquals(
                RECIPIENT,
                load("\uFEFF# created: today\r\n\r\n" + IDENTITY + " \r\n").recipient());
    }

    @Test
    void createsOnePrivateFileHoweverManyAsk() throws IOException {
        Path file = dir.resolve("new/key");
        long keys = IntStream.range(0, 8)
                .parallel()
                .mapToObj(i -> Key.loadOrCreate(file).recipient())
                .distinct()
                .count();
        assertEquals(1, keys);
        assertEquals("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(file)));
        try (Stream<Path> files = Files.list(file.getParent())) {
            assertEquals(List.of(file), files.toList());
        }
    }

    static Stream<Arguments> damage() {
        return Stream.of(
                arguments("", "no identity"),
                arguments(IDENTITY.substring(0, 40), "cut short or mistyped"),
                arguments(IDENTITY.substring(0, 16), "cut short or mistyped"),
                arguments(IDENTITY.replace("4EGAEX", "4EGAEQ"), "cut short or mistyped"),
                arguments(IDENTITY.replace("4EGAEX", "4EGAEé"), "cut short or mistyped"),
                arguments(RECIPIENT, "neither a comment nor"),
                arguments(IDENTITY + "\n" + IDENTITY, "several identities"),
                arguments("#".repeat(70_000), "larger than"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("damage")
    void damagedFileIsRefusedAndKept(String content, String why) throws IOException {
        String message =
                assertThrows(UncheckedIOException.class, () -> load(content)).getMessage();
        assertTrue(message.contains(why), message);
        assertFalse(message.contains("GFPYY"), message);
        assertEquals(content, Files.readString(dir.resolve("key")));
    }

    @Test
    @Tag("outside")
    void agreesWithAge() throws Exception {
        run("age-keygen", "-o", "theirs");
        assertEquals(
                run("age-keygen", "-y", "theirs"),
                Key.loadOrCreate(dir.resolve("theirs")).recipient());

        Files.writeString(dir.resolve("plain"), "hello");
        run("age", "-r", Key.loadOrCreate(dir.resolve("ours")).recipient(), "-o", "sealed", "plain");
        assertEquals("hello", run("age", "-d", "-i", "ours", "sealed"));
    }

    private String run(String... command) throws Exception {
        Process process = new ProcessBuilder(command)
                .directory(dir.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
        assertEquals(0, process.waitFor(), output);
        return output;
    }
}
