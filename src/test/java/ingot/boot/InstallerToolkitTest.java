package ingot.boot;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Runs the installer's scripts for a burn-in and a rescue, with stand-ins for stress-ng, smartctl and the kernel's log.
 * The test needs what {@link InstallerDisksTest} needs.
 */
@Tag("outside")
@Timeout(60)
class InstallerToolkitTest extends OnInstallerBench {
    private static final String SOUND_MACHINE = """
            . "$SCRIPTS/burnin.sh"
            program() { rm -f "bin/$1" && printf '#!/bin/sh\\n%s\\n' "$2" >"bin/$1" && chmod +x "bin/$1"; }
            verdict() { program smartctl "echo smartctl 7.4; echo SMART overall-health self-assessment test result: $1"; }
            program nice 'shift 2 && exec "$@"'
            program stress-ng 'sleep 1'
            program modprobe :
            program dmesg 'cat kernel.log'
            verdict PASSED
            echo 'EDAC MC0: 1 UE from before the test' >kernel.log
            : >toolkit.unpacked
            field seconds 1 >order
            head -c $((2 * MIB)) /dev/urandom >disk && cp disk before && attach disk 2 512 >/dev/null || exit
            printf 'disk.size=%s\\ndisk.serial=S1\\n' $((2 * MIB)) >>report.body
            obey_power() { :; }
            post() {
                echo order=wait >burning.reply
                if grep -qx percent=100 burning.body; then cat burning.body && echo order=done >burning.reply; fi
            }
            read_order() { ORDER=$(cut -d = -f 2 "$1.reply"); }
            ORDER=burnin
            """;

    private String burnIn(String change) throws Exception {
        String output = run(SOUND_MACHINE + change + """

                (burn_in "$SCRIPTS/burn") 2>said
                sync && cmp before disk
                """);
        return output.replaceAll(" \\(/dev/loop\\d+\\)", "").strip().replace('\n', ' ');
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a sound machine | true | percent=100
            a corrected error | program stress-ng 'echo EDAC MC0: 1 CE on DIMM_A1 >>kernel.log; sleep 1' | percent=100
            a disk without SMART | program smartctl 'echo smartctl 7.4; exit 1' | percent=100
            a failing disk | verdict FAILED! | percent=100 fault=The disk S1 fails its SMART health check before the test: FAILED!
            a short disk | echo disk.size=$((3 * MIB)) >>report.body | percent=100 fault=The disk S1 can't be read at 2 MiB: it ends too early.
            an uncorrected error | program stress-ng 'echo EDAC MC0: 1 UE on DIMM_A1 >>kernel.log; sleep 600' | percent=100 fault=The kernel reports an uncorrected hardware error: EDAC MC0: 1 UE on DIMM_A1
            a wrong result | program stress-ng '[ $1 != --vm ] && exec sleep 600; echo "stress-ng: fail:  [7] vm: detected 3 bit errors"; sleep 600' | percent=100 fault=The test of the memory got a wrong result: vm: detected 3 bit errors
            """)
    void reportsOnlyDefiniteFaultsAndWritesNoDisk(String situation, String change, String lastCall) throws Exception {
        assertEquals(lastCall, burnIn(change));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            stress-ng can't start | program stress-ng 'exit 127' | write
            stress-ng skips its work | program stress-ng 'echo skipping stressor; sleep 1' | write
            smartctl can't start | program smartctl 'exit 127' | write
            the daemon has no toolkit | rm toolkit.unpacked | download
            """)
    void aTestThatCannotRunNeitherPassesNorBlamesThePart(String situation, String change, String cause)
            throws Exception {
        assertEquals(
                "concluded failed cause=" + cause + " touched=0", burnIn(change).replaceAll("detail=.* ", ""));
    }

    @Test
    void theStrideReachesEveryPieceOfADiskOnce() throws Exception {
        assertEquals("1 2 16 1000 1024\n", run("""
                . "$SCRIPTS/burn-disks.sh"
                for pieces in 1 2 16 1000 1024; do
                    stride=$(stride_for $pieces)
                    for count in $(seq $pieces); do echo $((count * stride % pieces)); done | sort -u | wc -l
                done | xargs
                """));
    }

    @Test
    void leavesOutVirtualMediaAndASparePathButNoUnreadableDisk() throws Exception {
        assertEquals("sda 8 A (sda)\nsdd 8 sdd\n", run("""
                . "$SCRIPTS/burn-disks.sh"
                printf 'disk=%s\\ndisk.size=8\\ndisk.serial=%s\\ndisk.access=%s\\n' \\
                    sda A '' sdb A unreadable sdc C medium sdd '' unreadable >report.body
                disks_to_test
                """));
    }

    @Test
    void unpacksNoToolkitThatDiffersFromTheOrder() throws Exception {
        assertEquals("the toolkit has the wrong checksum\nunpacked:\nunpacked: modules\n", run("""
                . "$SCRIPTS/toolkit.sh"
                curl() { cp served toolkit; }
                zstd() { cp toolkit toolkit.cpio; }
                mkdir -p root "packed/modules/$(uname -r)/kernel"
                (cd packed && find . | cpio -o -H newc) >served 2>/dev/null
                for digest in 00 "$(sha256sum <served | cut -d ' ' -f 1)"; do
                    field toolkit.sha256 "$digest" >order
                    fetch_toolkit root
                    echo unpacked: $(ls root)
                done
                """));
    }

    @Test
    void onlyAPressOfThePowerKeyEndsARescue() throws Exception {
        assertEquals("ending: \nending: poweroff\n", run("""
                . "$SCRIPTS/rescue.sh"
                event() { printf "0123456789abcdef\\\\001\\\\000$1\\\\000$2\\\\000\\\\000\\\\000"; }
                { event t '\\000' && event s '\\001'; } >others
                { cat others && event t '\\001'; } >press
                for events in others press; do
                    : >ending
                    watch_button $events
                    echo "ending: $(cat ending)"
                done
                """));
    }
}
