package ingot.boot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

/** Runs shell scripts that have the installer's functions, and the stand-ins of {@code installer-bench.sh}. */
abstract class OnInstallerBench {
    @TempDir
    Path dir;

    /** Runs the script, checks that it ends with status 0, and returns what it printed. */
    String run(String script) throws Exception {
        Path bench = Path.of("src/test/resources/ingot/boot/installer-bench.sh").toAbsolutePath();
        var builder = new ProcessBuilder("sh", "-c", ". \"$0\"\n" + script, bench.toString())
                .directory(dir.toFile())
                .redirectErrorStream(true);
        builder.environment()
                .put(
                        "SCRIPTS",
                        Path.of("deploy/installer/root/ingot").toAbsolutePath().toString());
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertEquals(0, process.waitFor(), output);
        return output;
    }

    void assertPrints(String script, String... parts) throws Exception {
        String output = run(script);
        for (String part : parts) assertTrue(output.contains(part), part + " is not in:\n" + output);
    }
}
