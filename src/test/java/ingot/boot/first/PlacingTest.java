package ingot.boot.first;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the installer's script on loop devices over files of its own. Needs root, mkfs.btrfs and mkfs.ext4. */
@Tag("outside")
@Timeout(60)
class PlacingTest {
    /** A file system for each partition stands in for the disk, since a loop device's partitions need udev. */
    private static final String SCRIPT = """
            set -u
            . "$1/common.sh"; . "$1/disk.sh"; . "$1/ignition.sh"
            mkdir empty seed
            [ -z "$4" ] || touch "seed/$4"
            truncate -s 16M root && truncate -s 128M wanted || exit
            mkfs.ext4 -q -L ROOT root || exit
            if [ "$2" = btrfs ]; then mkfs.btrfs -q -M -L "$3" wanted; else "mkfs.$2" -q -L "$3" -d seed wanted; fi || exit
            root=$(losetup -f --show root) && wanted=$(losetup -f --show wanted) || exit
            trap 'losetup -d "$root" "$wanted"' EXIT
            partitions_of() { echo "$root" "$wanted"; }
            echo '{"ours":1}' >config.ign
            place_ignition disk || exit
            mount -o ro "$wanted" empty || exit
            find empty -name config.ign -printf '%P %m ' -exec cat {} +
            umount empty
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            btrfs | OEM  | ''                 | config.ign 600 {"ours":1}
            ext4  | OEM  | config.ign         | config.ign 600 {"ours":1}
            ext4  | boot | ignition.firstboot | ignition/config.ign 600 {"ours":1}
            ext4  | boot | vmlinuz            | the image has neither Flatcar's OEM partition nor
            ext4  | data | ''                 | the image has neither Flatcar's OEM partition nor
            """)
    void placesTheConfigWhereTheSystemLooks(String type, String label, String file, String expected, @TempDir Path dir)
            throws IOException, InterruptedException {
        String scripts = Path.of("deploy/installer/root/ingot").toAbsolutePath().toString();
        Process process = new ProcessBuilder("unshare", "--mount", "sh", "-c", SCRIPT, "sh", scripts, type, label, file)
                .directory(dir.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertTrue(output.lines().anyMatch(line -> line.startsWith(expected)), output);
        assertTrue((process.waitFor() == 0) == expected.contains("600"), output);
    }
}
