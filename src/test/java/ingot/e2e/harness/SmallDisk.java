package ingot.e2e.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A small file system that a test can fill. The file system is a tmpfs in a mount namespace of its own, and outlives
 * the daemons that use it. The programs {@code unshare} and {@code nsenter} must be installed.
 */
public final class SmallDisk implements AutoCloseable {
    public final Path mountPoint;
    private final Process namespaceOwner;
    private final Path ballast;

    public SmallDisk(Path mountPoint) throws IOException {
        this.mountPoint = Files.createDirectories(mountPoint);
        namespaceOwner = new ProcessBuilder(
                        "unshare",
                        "--map-root-user",
                        "--mount",
                        "sh",
                        "-c",
                        "mount -t tmpfs -o size=32m tmpfs \"$0\" && echo mounted && exec cat",
                        mountPoint.toString())
                .redirectErrorStream(true)
                .start();
        assertEquals("mounted", namespaceOwner.inputReader(UTF_8).readLine());
        ballast = Path.of("/proc/" + namespaceOwner.pid() + "/root" + mountPoint, "ballast");
    }

    /** Returns a command prefix that runs another command in the namespace where the disk is mounted. */
    public String[] enter() {
        return new String[] {
            "nsenter", "--target", "" + namespaceOwner.pid(), "--user", "--mount", "--preserve-credentials"
        };
    }

    public void fill() throws IOException {
        try (OutputStream out = Files.newOutputStream(ballast)) {
            IOException full = assertThrows(IOException.class, () -> {
                while (true) out.write(new byte[4096]);
            });
            assertEquals("No space left on device", full.getMessage());
        }
    }

    public void free() throws IOException {
        Files.delete(ballast);
    }

    @Override
    public void close() {
        namespaceOwner.destroyForcibly();
    }
}
