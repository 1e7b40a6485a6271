package ingot.boot.image;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import ingot.fleet.Architecture;
import ingot.status.report.ImageContents.Signing;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the loaders on an EFI system partition with mtools, as the installer does when it makes the boot entry. */
final class EfiLoaders {
    private static final int MOST_BYTES = 8 << 20;
    private static final int TIME_LIMIT_SECONDS = 60;

    // These are from the PE format. The offsets count from the PE signature, in a 64-bit program.
    private static final int SIGNATURE_POINTER_AT = 0x3c;
    private static final int PE_SIGNATURE = 0x4550;
    private static final int MACHINE_AT = 4;
    private static final int CERTIFICATES_LENGTH_AT = 172;
    private static final Map<Integer, Architecture> MACHINES =
            Map.of(0x8664, Architecture.X86_64, 0xaa64, Architecture.AARCH64);

    /**
     * Under Secure Boot, shim 16.1 stores in the firmware that no GRUB of an earlier SBAT generation may start. The
     * installer boots through that shim or a later one.
     */
    private static final int OLDEST_GRUB = 5;

    private static final Pattern GRUB_GENERATION = Pattern.compile("\ngrub,(\\d{1,4}),");

    private EfiLoaders() {}

    /**
     * Returns the architectures that have a loader, each with how the loader that Secure Boot would get is signed.
     * Returns null if the partition or one of its loaders can't be read.
     */
    static @Nullable Map<Architecture, Signing> on(Path esp) {
        try {
            List<String> files = new String(mtools(esp, "mdir", "-/", "-a", "-b", "::/"), ISO_8859_1)
                    .lines()
                    .toList();
            Map<Architecture, Signing> loaders = new EnumMap<>(Architecture.class);
            for (String suffix : List.of("x64", "aa64")) {
                String loader = best(files, suffix);
                if (loader == null) continue;
                ByteBuffer program =
                        ByteBuffer.wrap(mtools(esp, "mtype", loader)).order(ByteOrder.LITTLE_ENDIAN);
                int header = program.getInt(SIGNATURE_POINTER_AT);
                Architecture machine = MACHINES.get(Short.toUnsignedInt(program.getShort(header + MACHINE_AT)));
                if (program.getInt(header) != PE_SIGNATURE || machine == null) return null;
                if (program.getInt(header + CERTIFICATES_LENGTH_AT) == 0) loaders.put(machine, Signing.NONE);
                else loaders.put(machine, hasOldGrub(esp, files, loader, suffix) ? Signing.REVOKED : Signing.SIGNED);
            }
            return loaders;
        } catch (IOException | IndexOutOfBoundsException e) {
            return null;
        }
    }

    /** Whether the GRUB in the loader's folder, which shim starts, lists a revoked generation in its SBAT data. */
    private static boolean hasOldGrub(Path esp, List<String> files, String loader, String suffix) throws IOException {
        String grub = loader.substring(0, loader.lastIndexOf('/')) + "/grub" + suffix + ".efi";
        if (files.stream().noneMatch(grub::equalsIgnoreCase)) return false;
        Matcher generation = GRUB_GENERATION.matcher(new String(mtools(esp, "mtype", grub), ISO_8859_1));
        return generation.find() && Integer.parseInt(generation.group(1)) < OLDEST_GRUB;
    }

    /** Returns the loader that the installer prefers under Secure Boot, or null if there is none. */
    private static @Nullable String best(List<String> files, String suffix) {
        for (String place : List.of("(?!BOOT/)[^/]*/shim", "BOOT/BOOT", "(?!BOOT/)[^/]*/grub")) {
            for (String file : files) {
                if (file.matches("(?i)::/EFI/" + place + suffix + "\\.efi")) return file;
            }
        }
        return null;
    }

    /** Returns the start of what the command prints. */
    private static byte[] mtools(Path esp, String command, String... arguments) throws IOException {
        List<String> line = new ArrayList<>(List.of(command, "-i", esp.toString()));
        line.addAll(List.of(arguments));
        var builder = new ProcessBuilder(line).redirectError(ProcessBuilder.Redirect.DISCARD);
        // Without this, mtools refuses a volume that doesn't end at a whole track.
        builder.environment().put("MTOOLS_SKIP_CHECK", "1");
        Process process = builder.start();
        CompletableFuture.delayedExecutor(TIME_LIMIT_SECONDS, TimeUnit.SECONDS).execute(process::destroyForcibly);
        try (InputStream output = process.getInputStream()) {
            byte[] start = output.readNBytes(MOST_BYTES);
            if (start.length < MOST_BYTES && process.onExit().join().exitValue() != 0)
                throw new IOException(command + " failed");
            return start;
        } finally {
            process.destroyForcibly();
        }
    }
}
