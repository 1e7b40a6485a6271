package ingot.boot.image;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.fleet.Architecture;
import ingot.status.report.ImageContents;
import ingot.status.report.ImageContents.Signing;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Looks inside disks that fdisk, mtools and other standard programs have made. */
@Tag("outside")
class ImageInspectionTest {
    private static final String GPT = "printf 'label: gpt\\n,1M\\n,4M,U\\n' | sfdisk -q disk";
    private static final String ESP = "mkfs.fat -C esp 4096 && mmd -i esp ::EFI ::EFI/BOOT ::EFI/os";
    private static final String PLACE = "dd if=esp of=disk bs=1M seek=2 conv=notrunc";

    @TempDir
    Path dir;

    /** Writes the headers of an EFI program, with a certificate table if it is signed. */
    private void program(String name, int machine, boolean signed) throws IOException {
        ByteBuffer pe = ByteBuffer.allocate(1024).order(ByteOrder.LITTLE_ENDIAN);
        pe.putShort(0, (short) 0x5a4d).putInt(0x3c, 128).putInt(128, 0x4550).putShort(132, (short) machine);
        Files.write(dir.resolve(name), pe.putInt(128 + 172, signed ? 1500 : 0).array());
    }

    private ImageContents after(String... commands) throws IOException, InterruptedException {
        program("signed", 0x8664, true);
        program("plain", 0x8664, false);
        program("arm", 0xaa64, true);
        for (int generation : List.of(4, 5))
            Files.writeString(dir.resolve("grub" + generation), "sbat,1,SBAT Version\ngrub," + generation + ",FSF\n");
        Process shell = new ProcessBuilder("sh", "-ec", "truncate -s 8M disk\n" + String.join("\n", commands))
                .directory(dir.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(shell.getInputStream().readAllBytes(), UTF_8);
        assertEquals(0, shell.waitFor(), output);
        Path scratch = Files.createDirectory(dir.resolve("scratch"));
        ImageContents contents = ImageInspection.of(dir.resolve("disk"), scratch);
        try (Stream<Path> left = Files.list(scratch)) {
            assertEquals(List.of(), left.toList());
        }
        return contents;
    }

    @ParameterizedTest
    @CsvSource({
        "signed os/shimx64.efi plain BOOT/BOOTX64.EFI, X86_64, SIGNED",
        "plain os/grubx64.efi signed BOOT/bootx64.efi, X86_64, SIGNED",
        "plain os/grubx64.efi signed BOOT/grubx64.efi, X86_64, NONE",
        "signed os/shimx64.efi grub4 os/GRUBX64.EFI, X86_64, REVOKED",
        "signed os/shimx64.efi grub5 os/grubx64.efi grub4 BOOT/grubx64.efi, X86_64, SIGNED",
        "arm BOOT/BOOTAA64.EFI, AARCH64, SIGNED",
        "arm BOOT/BOOTX64.EFI, AARCH64, SIGNED"
    })
    void findsTheLoaderThatSecureBootWouldGet(String files, Architecture architecture, Signing signed)
            throws Exception {
        String copies = files.replaceAll("(\\S+) (\\S+) ?", "mcopy -i esp $1 ::EFI/$2\n");
        assertEquals(
                new ImageContents(null, 512, false, Map.of(architecture, signed)),
                after(GPT, ESP, copies, PLACE, "zstd -q disk && mv disk.zst disk"));
    }

    @Test
    void readsAnMbrWithBootCode() throws Exception {
        assertEquals(
                new ImageContents(null, 512, true, Map.of(Architecture.X86_64, Signing.NONE)),
                after(
                        "printf 'code' | dd of=disk conv=notrunc",
                        "printf 'label: dos\\n,1M\\n,4M,ef\\n' | sfdisk -q disk",
                        ESP,
                        "mcopy -i esp plain ::EFI/BOOT/BOOTX64.EFI",
                        PLACE));
    }

    @Test
    void readsATableForLargeSectorsThatHasNoEsp() throws Exception {
        assertEquals(
                new ImageContents(null, 4096, false, Map.of()),
                after("printf 'g\\nn\\n\\n\\n\\nw\\n' | fdisk -b 4096 disk"));
    }

    @Test
    void anEspWithoutALoaderHasNone() throws Exception {
        assertEquals(Map.of(), after(GPT, ESP, PLACE).efiLoaders());
    }

    @ParameterizedTest
    @CsvSource({"true", "truncate -s 1M disk", ESP + " && echo text | mcopy -i esp - ::EFI/BOOT/BOOTX64.EFI && " + PLACE
    })
    void loadersThatCannotBeReadAreUnknown(String damage) throws Exception {
        assertEquals(null, after(GPT, damage).efiLoaders());
    }

    @ParameterizedTest
    @CsvSource({
        "mkfs.ext4 -qF disk, an ext4 file system",
        "rm disk && xorriso -as mkisofs -o disk plain, an ISO",
        "mkfs.fat disk,",
        "echo text >disk,"
    })
    void namesWhatIsKnownToBeNoDisk(String command, String instead) throws Exception {
        assertEquals(new ImageContents(instead, null, null, null), after(command));
    }
}
