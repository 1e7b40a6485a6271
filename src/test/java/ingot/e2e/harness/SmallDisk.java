package ingot.e2e.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** A tmpfs in a mount namespace of its own, which outlives the daemons that use it. It needs unshare and nsenter. */
public final class SmallDisk implements AutoCloseable {
    public final Path mountPoint;
    private final Process holder;
    private final Path ballast;

    public SmallDisk(Path mountPoint) throws IOException {
        this.mountPoint = Files.createDirectories(mountPoint);
        holder = new ProcessBuilder(
                        "unshare",
                        "--map-root-user",
                        "--mount",
                        "sh",
                        "-c",
                        "mount -t tmpfs -o size=32m tmpfs \"$0\" && echo mounted && exec cat",
                        mountPoint.toString())
                .redirectErrorStream(true)
                .start();
        assertEquals("mounted", holder.inputReader(UTF_8).readLine());
        ballast = Path.of("/proc/" + holder.pid() + "/root" + mountPoint, "ballast");
    }

    /** The command that runs another where the disk is mounted. */
    public String[] enter() {
        return new String[] {"nsenter", "--target", "" + holder.pid(), "--user", "--mount", "--preserve-credentials"};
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
        holder.destroyForcibly();
    }
}
