package ingot.boot.firstboot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Checks where the installer places an Ignition config, on loop devices over temporary files. The test needs root,
 * busybox, sfdisk, mtools and mkfs.
 */
@Tag("outside")
@Timeout(60)
class PlacingTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            flatcar | btrfs | OEM  | ''                 | 0 | config.ign 600 {"ours":1}, stamp on 5
            flatcar | ext4  | OEM  | config.ign         | 0 | config.ign 600 {"ours":1}, stamp on 5
            coreos  | ext4  | boot | ignition.firstboot | 0 | ignition/config.ign 600 {"ours":1}, stamp on 5
            coreos  | ext4  | boot | vmlinuz            | 1 | the image has neither Flatcar's OEM partition nor
            coreos  | ext4  | data | ''                 | 1 | the image has neither Flatcar's OEM partition nor
            """)
    void placesTheConfigWhereTheSystemLooks(
            String layout, String type, String label, String file, int status, String expected, @TempDir Path dir)
            throws IOException, InterruptedException {
        String script = absolute("src/test/resources/ingot/boot/firstboot/place.sh");
        String installer = absolute("deploy/installer/root/ingot");
        Process process = new ProcessBuilder("unshare", "--mount", "sh", script, installer, layout, type, label, file)
                .directory(dir.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertTrue(output.contains(expected), output);
        assertEquals(status, process.waitFor(), output);
    }

    private static String absolute(String path) {
        return Path.of(path).toAbsolutePath().toString();
    }
}
