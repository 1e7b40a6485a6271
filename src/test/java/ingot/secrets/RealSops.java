package ingot.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Runs the {@code sops} that is on the PATH. */
public final class RealSops {
    private RealSops() {}

    /** Encrypts a file. {@code rule} is the inside of a creation rule of {@code .sops.yaml}, in flow style. */
    public static String encrypt(Path scratch, String rule, String plain) throws IOException {
        Path dir = Files.createTempDirectory(scratch, "sops");
        Files.writeString(dir.resolve(".sops.yaml"), "creation_rules: [{" + rule + "}]\n");
        Files.writeString(dir.resolve("plain.yaml"), plain);
        var builder = new ProcessBuilder(List.of("sops", "encrypt", "plain.yaml"))
                .directory(dir.toFile())
                .redirectError(dir.resolve("errors").toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("SOPS_"));
        Process sops = builder.start();
        String encrypted = new String(sops.getInputStream().readAllBytes(), UTF_8);
        assertEquals(0, sops.onExit().join().exitValue(), Files.readString(dir.resolve("errors")));
        return encrypted;
    }
}
