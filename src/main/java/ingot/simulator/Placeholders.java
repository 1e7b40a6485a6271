package ingot.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.boot.AbilityNames;
import ingot.boot.BaseIso;
import ingot.boot.BootCatalog;
import ingot.boot.BootFile;
import ingot.fleet.Architecture;
import ingot.fleet.Digests;
import ingot.fleet.Profile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPOutputStream;

/** Writes files for simulated machines to download. No real machine can boot them. */
public final class Placeholders {
    private Placeholders() {}

    /** Writes the boot files. Each is long enough to take more than one TFTP block. */
    public static void writeBootFiles(Path directory) throws IOException {
        Files.createDirectories(directory);
        Files.write(directory.resolve(BaseIso.NAME), VirtualCd.placeholder());
        Files.write(directory.resolve(AbilityNames.FILE_NAME), SimulatedInstaller.ABILITIES);
        Files.writeString(BootCatalog.toolkit(Architecture.X86_64).in(directory), "A placeholder for the toolkit.\n");
        for (BootFile file : BootCatalog.needed(true)) {
            Files.writeString(file.in(directory), ("A placeholder for " + file.name() + ".\n").repeat(48));
        }
    }

    /** Writes a small gzip image, and returns its URL and digest. Different labels give different images. */
    public static Profile.Image writeImage(Path file, String label) throws IOException {
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
            out.write(("A placeholder for the image " + label + ".\n")
                    .repeat(1024)
                    .getBytes(UTF_8));
        }
        return new Profile.Image(file.toUri().toString(), "sha256:" + Digests.sha256(Files.readAllBytes(file)));
    }
}
