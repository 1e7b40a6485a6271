package ingot.boot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the installer's scripts on loop devices over files of its own. Needs root, busybox, sfdisk, mkfs.fat and mtools. */
@Tag("outside")
@Timeout(60)
class InstallerDisksTest {
    @TempDir
    Path dir;

    /** Gives what the script printed. It must end with status 0. */
    private String run(String script) throws Exception {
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

    private void assertPrints(String script, String... parts) throws Exception {
        String output = run(script);
        for (String part : parts) assertTrue(output.contains(part), part + " is not in:\n" + output);
    }

    @ParameterizedTest
    @ValueSource(ints = {512, 4096})
    void writesOverACorruptTableAndMovesTheBackupGptToTheEnd(int sector) throws Exception {
        assertPrints(
                "sector=" + sector + "\n" + """
                make_image $sector
                disk=$(attach disk 64 $sector) && partition "$disk" 20 || exit
                for at in $((sector + 16)) $((64 * MIB - sector + 16)); do
                    echo corrupt | dd of="$disk" bs=1 seek=$at status=none
                done
                write_to "$disk"
                sfdisk --verify "$disk"
                echo "last sector: $(read_bytes "$disk" $((64 * MIB - sector)) 8)"
                echo "$(probe "$(cidata_of "$disk")" TYPE) holds $(read_stamp "$disk")"
                """,
                "concluded written",
                "No errors detected",
                "last sector: EFI PART",
                "vfat holds ours");
    }

    @Test
    void anImageForAnotherSectorSizeLeavesTheDiskUntouched() throws Exception {
        assertPrints("""
                make_image 512
                disk=$(attach disk 64 4096) && partition "$disk" 20 && cp disk before || exit
                write_to "$disk"
                cmp before "$disk"
                """, "concluded failed", "not laid out for the 4096-byte sectors", "touched=0");
    }

    @Test
    void erasesSignaturesThatLieBeyondTheImage() throws Exception {
        assertPrints("""
                make_image 512
                disk=$(attach disk 64 512) && partition "$disk" 20 && mkswap -q "${disk}p1" || exit
                signature() { blkid -p --offset $((20 * MIB)) --size $((8 * MIB)) -s TYPE -o value "$disk"; }
                before=$(signature)
                write_to "$disk"
                echo "before [$before], after [$(signature)]"
                """, "concluded written", "before [swap], after []");
    }

    @Test
    void namesARivalInstallAndLeavesItWhole() throws Exception {
        assertPrints("""
                make_image 512
                rival=$(attach rival 16 512) && partition "$rival" 1 && mkswap -q -L boot "${rival}p1" || exit
                other=$(attach other 16 512) && partition "$other" 1 && mkswap -q -L data "${other}p1" || exit
                cp rival before
                write_to "$(attach disk 64 512)" 2>&1 | sed "s|$rival |RIVAL |" | tee said
                echo "named $(grep -c 'has a partition with' said)"
                cmp before "$rival"
                """, "concluded written", "RIVAL has a partition with LABEL=boot too", "named 1");
    }

    @Test
    void deletesItsOldBootEntriesBeforeItAddsOne() throws Exception {
        assertEquals("""
                efibootmgr --quiet --bootnum 0001 --delete-bootnum
                efibootmgr --quiet --bootnum 000A --delete-bootnum
                efibootmgr --quiet --create --label ingot --disk disk --part 15 --loader \\EFI\\BOOT\\BOOTX64.EFI
                """, run("""
                printf 'Boot0000* N\\0I\\0C\\0\\377\\376\\nBoot0001* ingot\\tHD(1)\\nBoot0002* ingot2\\nBoot000A  ingot\\n' >entries
                replace_entry disk 15 "$FALLBACK_LOADER"
                """));
    }

    @Test
    void setsTheHardwareClockOnlyIfItIsFarOff() throws Exception {
        assertEquals("""
                date -u -s @100
                hwclock -u -w
                ingot: the hardware clock was off by 900 seconds, and is now set
                """, run("for clock in '' 950 1050 100; do field clock \"$clock\" >order && step_clock; done"));
    }
}
