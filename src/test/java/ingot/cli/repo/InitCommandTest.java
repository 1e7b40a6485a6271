package ingot.cli.repo;

import static ingot.cli.harness.Run.ingot;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.cli.harness.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the commands that a new user runs first: init, import, schema and completion. */
class InitCommandTest {
    @TempDir
    Path dir;

    private Path fleet;
    private Path secrets;
    private Path csv;

    @BeforeEach
    void writeInventory() throws IOException {
        fleet = dir.resolve("fleet");
        secrets = dir.resolve("secrets");
        csv = Files.writeString(dir.resolve("list"), "name,bmc,user,password\nn1,192.0.2.1,root,hunter2\n");
    }

    @Test
    void initThenImportIsValid() throws IOException {
        ingot("init", fleet).expect(0);
        ingot("validate", fleet).expect(0, "Valid: 1 host, 1 profile.");
        for (int run = 0; run < 2; run++) {
            Run done = ingot("import", csv, "--out", fleet, "--secrets-dir", secrets)
                    .expect(0, "Imported 1 host.");
            assertFalse(done.toString().contains("hunter2"));
        }
        ingot("validate", fleet).expect(0, "Valid: 2 hosts, 1 profile.");
        Path password = secrets.resolve("n1-bmc/password");
        assertEquals("hunter2", Files.readString(password));
        assertEquals("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(password)));
        assertEquals(
                ingot("import", csv).expect(0, "Left out 1 login").out(),
                Files.readString(fleet.resolve("hosts/n1.yaml")) + "  profile: null\n");
    }

    @Test
    void initOverwritesNothingAndAddsNoSecondFleet() throws IOException {
        Files.writeString(dir.resolve("fleet.yaml"), "mine: true");
        ingot("init", dir).expect(1, "Nothing was written", "fleet.yaml");
        assertEquals("mine: true", Files.readString(dir.resolve("fleet.yaml")));
        assertFalse(Files.exists(dir.resolve("hosts")));
        ingot("init", fleet).expect(0);
        ingot("init", fleet).expect(1, "already contains ingot documents");
    }

    @Test
    void importReplacesNothingAndFreezesNoHostThatIsThere() throws IOException {
        ingot("import", csv, "--out", fleet, "--secrets-dir", secrets).expect(0);
        Files.writeString(csv, "name,bmc,user,password\nn1,192.0.2.9,root,other\nn2,192.0.2.2,,\n");
        ingot("import", csv, "--out", fleet, "--secrets-dir", secrets)
                .expect(1, "Nothing was written", "n1.yaml", "n1-bmc/password");
        Files.writeString(csv, "name,bmc\nn2,192.0.2.1\n");
        ingot("import", csv, "--out", fleet).expect(1, "Nothing was written", "hosts/n1.yaml:7: the BMC");
        ingot("validate", fleet).expect(0, "Valid: 1 host");
        assertEquals("hunter2", Files.readString(secrets.resolve("n1-bmc/password")));
    }

    @Test
    void importWritesAHostThatItPausesAndExitsWith1() throws IOException {
        Files.writeString(csv, "name,bmc,raid\nn1,192.0.2.1,1\n");
        ingot("import", csv, "--out", fleet).expect(1, "Paused, since an install would lack:", "Imported 1 host.");
        assertTrue(Files.readString(fleet.resolve("hosts/n1.yaml")).contains("state: paused"));
    }

    @Test
    void importNamesWrongUsage() {
        ingot("import", csv, "--out", fleet, "--secrets-dir", fleet.resolve("s"))
                .expect(2, "would be committed");
        ingot("import", dir.resolve("nope")).expect(2, "no such file");
        ingot("import", dir).expect(2, "is a directory");
        ingot("import", csv, "--bmc-network", "192.0.2.0").expect(2, "--bmc-network");
    }

    @Test
    void schemaIsJson() throws IOException {
        assertEquals("ingot/v1", ingot("schema").expect(0).json().get("title").asText());
    }

    @Test
    @Tag("outside")
    void bashCompletesCommandsAndFlags() throws Exception {
        Path script = Files.writeString(
                dir.resolve("completion"), ingot("completion", "bash").expect(0).out());
        Process bash = new ProcessBuilder("bash", "--norc", "-c", """
                source "$0"
                compopt() { :; } # It works only under readline.
                try() { COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); COMP_LINE="$*"; _complete_ingot; echo "${COMPREPLY[*]}"; }
                try ingot imp
                try ingot import --sec
                """, script.toString())
                .redirectErrorStream(true)
                .start();
        assertEquals("import\n--secrets-dir\n", new String(bash.getInputStream().readAllBytes(), UTF_8));
    }
}
