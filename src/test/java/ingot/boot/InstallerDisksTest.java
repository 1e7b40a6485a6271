package ingot.boot;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs the installer's scripts on loop devices over temporary files. The test needs root, busybox, sfdisk, mkfs and
 * mtools.
 */
@Tag("outside")
@Timeout(60)
class InstallerDisksTest extends OnInstallerBench {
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

    @ParameterizedTest
    @ValueSource(strings = {"wipe_signatures", "stream_image", "read_back", "write_cidata", "replace_mark"})
    void aPowerCutBeforeAStepLeavesTheMarkAndNoTable(String step) throws Exception {
        assertPrints(
                "step=" + step + "\n" + """
                make_image 512
                disk=$(attach disk 64 512) && write_to "$disk" && echo "before: $(state_of "$disk")" || exit
                (eval "$step() { exit; }" && write_to "$disk")
                echo "after: $(state_of "$disk") tables=[$(wipefs --no-act --force --noheadings "$disk")]"
                """,
                "before: data=1 mark= stamp=ours",
                "after: data=1 mark=yes stamp= tables=[]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"read_back", "add_cidata", "write_stamp"})
    void aFailedStepLeavesTheMarkAndNoTable(String step) throws Exception {
        assertPrints(
                "step=" + step + "\n" + """
                make_image 512
                disk=$(attach disk 64 512)
                (eval "$step() { false; }" && write_to "$disk")
                echo "$(state_of "$disk") tables=[$(wipefs --no-act --force --noheadings "$disk")]"
                write_to "$disk"
                state_of "$disk"
                """,
                "concluded failed",
                "touched=1",
                "data=1 mark=yes stamp= tables=[]",
                "data=1 mark= stamp=ours");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "partition $disk 20",
                "echo start=20MiB | sfdisk --quiet --label dos --no-reread --no-tell-kernel $disk",
                "mkfs.ext4 -q -F -E nodiscard $disk",
                "printf x | dd of=$disk bs=1 seek=$((MIB - 1)) status=none",
                "printf x | dd of=$disk bs=1 seek=500 status=none",
                "intel_raid $disk"
            })
    void anyOtherUseOfTheDiskVoidsTheMark(String use) throws Exception {
        assertPrints("""
                make_image 512
                disk=$(attach disk 64 512)
                (read_back() { exit; } && write_to "$disk")
                echo "before: $(state_of "$disk")"
                %s || exit
                echo "after: $(state_of "$disk")"
                """.formatted(use), "before: data=1 mark=yes stamp=\n", "after: data=1 mark= stamp=\n");
    }

    @Test
    void anOldInstallLosesItsTablesAndItsSecretsOnceTheNewOneIsStamped() throws Exception {
        assertPrints(
                """
                make_image 512
                old=$(attach old 64 512) && new=$(attach new 64 512) && write_to "$old" && cp "$old" before || exit
                (write_stamp() { false; } && write_to "$new" "$old")
                cmp before "$old" && echo "tokens before: $(strings "$old" | grep -c first-boot-token)" || exit
                write_to "$new" "$old"
                echo "old: $(state_of "$old") tables=[$(wipefs --no-act --force --noheadings "$old")]"
                echo "tokens after: $(strings "$old" | grep -c first-boot-token)"
                echo "new: $(state_of "$new")"
                """,
                "tokens before: 1",
                "is now unbootable",
                "old: data=1 mark=yes stamp= tables=[]",
                "tokens after: 0",
                "new: data=1 mark= stamp=ours");
    }

    @Test
    void refusesToDisableADiskThatItDidNotReportOrIsToWrite() throws Exception {
        assertPrints(
                """
                make_image 512
                disk=$(attach disk 64 512) && hidden=$(attach hidden 16 512) && partition "$hidden" 1 && cp "$hidden" before || exit
                echo "disk=$disk" >report.body
                write_to "$disk" "$hidden"
                write_to "$disk" "$disk"
                cmp before "$hidden" && state_of "$disk"
                """,
                "is not among the disks that were reported",
                "both written and made unbootable",
                "data=0 mark= stamp=");
    }

    @Test
    void anOldDiskThatCannotBeWrittenDoesNotFailTheNewInstall() throws Exception {
        assertPrints("""
                make_image 512
                old=$(attach old 64 512) && new=$(attach new 64 512) && blockdev --setro "$old" || exit
                write_to "$new" "$old"
                blockdev --setrw "$old"
                """, "may still boot: could not write to it", "concluded written", "bootable=/dev/loop");
    }

    @ParameterizedTest
    @ValueSource(ints = {512, 4096})
    void erasesEveryByteOfTheDisksNamedAndNoOther(int sector) throws Exception {
        assertPrints("sector=" + sector + "\n" + """
                for name in one two kept; do head -c $((24 * MIB)) /dev/urandom >$name; done
                head -c "$MIB" /dev/urandom >tiny
                cp kept before
                one=$(attach one 24 $sector) && two=$(attach two 24 $sector) && kept=$(attach kept 24 $sector) || exit
                tiny=$(attach tiny 1 $sector) && partition "$two" 1 || exit
                erase "$one" "$two" "$tiny" >said
                cmp -n $((24 * MIB)) one /dev/zero && cmp -n $((24 * MIB)) two /dev/zero && cmp -n "$MIB" tiny /dev/zero || exit
                cmp before "$kept" && echo "$(head -n 1 said), without error: $(grep -cx disk.error= said)"
                """, "concluded erased, without error: 3");
    }

    @Test
    void overwritesADiskThatIgnoresADiscard() throws Exception {
        assertPrints("""
                head -c $((24 * MIB)) /dev/urandom >disk
                blkdiscard() { [ "$2" != --zeroout ] || command blkdiscard "$@"; }
                erase "$(attach disk 24 512)"
                cmp -n $((24 * MIB)) disk /dev/zero
                """, "disk.method=zeros\ndisk.error=\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"false", "true"})
    void anErasureThatFailsOrDoesNothingLeavesTheMark(String outcome) throws Exception {
        assertPrints("""
                make_image 512
                head -c $((64 * MIB)) /dev/urandom >disk
                disk=$(attach disk 64 512) && write_to "$disk" || exit
                blkdiscard() { %s; }
                erase "$disk"
                state_of "$disk"
                """.formatted(outcome), "disk.error=could not overwrite it", "data=1 mark=yes stamp=\n");
    }

    @Test
    void erasesNoDiskThatItDidNotReport() throws Exception {
        assertPrints("""
                disk=$(attach disk 16 512) && partition "$disk" 1 && cp "$disk" before && : >report.body || exit
                erase "$disk"
                cmp before "$disk"
                """, "disk.method=none", "is not among the disks that were reported");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true                                                                  | ''
            partition $disk 1                                                     | ''
            partition $disk 1 && mkfs.ext4 -q ${disk}p1                           | ext4
            mkfs.ext4 -q $disk && intel_raid $disk                                | ext4 isw_raid_member
            mkswap -q $disk && put $disk $MIB '\\015\\320\\001\\300'              | VMFS_volume_member swap
            partition $disk 1 && retype $disk AA31E02A-400F-11DB-9590-000C2911D1B8 | VMFS
            partition $disk 1 && retype $disk 37AFFC90-EF7D-4E96-91C3-2D7AE055B174 | gpfs
            put $disk 1024 'NSD descriptor for /dev/sdb created by GPFS'          | gpfs
            """)
    void reportsTheSignaturesOfADiskAndItsPartitionsAndChangesNothing(String prepare, String expected)
            throws Exception {
        assertPrints("""
                retype() { sfdisk --quiet --no-reread --no-tell-kernel --part-type "$1" 1 "$2"; }
                disk=$(attach disk 16 512) && %s && sync "$disk" && cp disk before || exit
                echo "found [$(reported "$disk" signature)]"
                sync "$disk" && cmp before disk
                """.formatted(prepare), "found [" + expected + "]");
    }

    @Test
    void namesRaidAndFibreChannelControllersWithoutADriverButNoIdeFloppyOrUsbFunction() throws Exception {
        assertEquals("fc (1077:2261)\nnvme (1077:2261)\nraid (1077:2261)\n", run("""
                for each in fc:0c0400 raid:010400 nvme:010802 ide:010180 floppy:010200 usb:0c0330 nic:020000 claimed:010601; do
                    sys=pci/${each%:*}
                    mkdir -p "$sys" && echo "0x${each#*:}" >"$sys/class" && echo 0x1077 >"$sys/vendor" && echo 0x2261 >"$sys/device"
                done
                mkdir pci/claimed/driver
                unclaimed_controllers pci
                """));
    }

    @Test
    void deletesItsOldBootEntriesBeforeItAddsOneForEachDisk() throws Exception {
        assertEquals("""
                efibootmgr --quiet --bootnum 0001 --delete-bootnum
                efibootmgr --quiet --bootnum 000A --delete-bootnum
                efibootmgr --quiet --create --label ingot --disk one --part 15 --loader \\EFI\\BOOT\\BOOTX64.EFI
                efibootmgr --quiet --create --label ingot --disk two --part 15 --loader \\EFI\\BOOT\\BOOTX64.EFI
                """, run("""
                printf 'Boot0000* N\\0I\\0C\\0\\377\\376\\nBoot0001* ingot\\tHD(1)\\nBoot0002* ingot2\\nBoot000A  ingot\\n' >entries
                blockdev() { :; }
                replace_entries 'one two' 15 "$FALLBACK_LOADER"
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
