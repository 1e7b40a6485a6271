package ingot.secrets;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import ingot.secrets.Secrets.Lookup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DirectorySecretsTest {
    @TempDir
    Path dir;

    private void write(String file, String content) throws IOException {
        Files.createDirectories(dir.resolve(file).getParent());
        Files.writeString(dir.resolve(file), content);
    }

    private Lookup bmc() {
        return new DirectorySecrets(dir).credentials("bmc");
    }

    @Test
    void readsAfreshAndStripsOnlyWhatEditorsAdd() throws IOException {
        write("bmc/username", "\uFEFFadmin\r\n");
        write("bmc/password", " sé cret \n");
        assertEquals(new Lookup.Found(new Credentials("admin", " sé cret "), null, false), bmc());
        write("bmc/password", "");
        assertEquals(new Lookup.Found(new Credentials("admin", ""), null, false), bmc());
    }

    @Test
    void followsTheLinksOfAKubernetesMount() throws IOException {
        for (String key : List.of("username", "password")) {
            write("bmc/..data/" + key, key);
            Files.createSymbolicLink(dir.resolve("bmc/" + key), Path.of("..data", key));
        }
        assertEquals(new Lookup.Found(new Credentials("username", "password"), null, false), bmc());
    }

    @Test
    void saysWhatIsAbsent() throws IOException {
        assertEquals(
                new Lookup.Missing("There is no secret 'bmc': the daemon has no --secrets-dir."),
                new DirectorySecrets(null).credentials("bmc"));
        assertEquals(new Lookup.Missing("There is no folder 'bmc' under --secrets-dir."), bmc());
        write("bmc/username", "admin");
        assertEquals(new Lookup.Missing("The file bmc/password under --secrets-dir is missing."), bmc());
        write("bmc/password", "x".repeat(4097));
        assertEquals(new Lookup.Missing("The file bmc/password under --secrets-dir is larger than 4096 bytes."), bmc());
    }

    @ParameterizedTest
    @ValueSource(strings = {"..", "../outer", ".", "", "a\0b"})
    void nameStaysInsideTheDirectory(String name) throws IOException {
        for (String folder : List.of(".", "outer", "inner")) {
            write(folder + "/username", "admin");
            write(folder + "/password", "secret");
        }
        assertInstanceOf(Lookup.Missing.class, new DirectorySecrets(dir.resolve("inner")).credentials(name));
    }
}
