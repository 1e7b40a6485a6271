package ingot.bench;

import ingot.simulator.FreePorts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Runs {@code ./ingot serve} with its defaults, and asks the kernel how much CPU, memory and threads it uses. */
final class Daemon implements AutoCloseable {
    private static final String WEBHOOK_SECRET = "bench";

    /** Measures the time since the daemon was launched. */
    final Stopwatch watch = new Stopwatch();

    private final int port;
    private final Process process;
    private final AtomicLong mostThreads = new AtomicLong();
    private final ScheduledExecutorService sampler = Executors.newSingleThreadScheduledExecutor();

    /** Launches the daemon, which uses five consecutive ports starting at {@code port}. */
    @SuppressWarnings("FutureReturnValueIgnored") // Sampling ends with the process.
    Daemon(Path dir, Origin origin, int port, String... flags) throws IOException {
        this.port = port;
        Path secret = Files.writeString(dir.resolve("webhook"), WEBHOOK_SECRET);
        List<String> command = new ArrayList<>(List.of(
                Programs.INGOT,
                "serve",
                "--repo=" + origin.bare,
                "--data-dir=" + dir.resolve("data"),
                "--webhook-secret-file=" + secret,
                "--listen=127.0.0.1:" + port));
        command.addAll(List.of(flags));
        process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(
                        dir.resolve("daemon.log").toFile()))
                .start();
        sampler.scheduleAtFixedRate(
                () -> mostThreads.accumulateAndGet(status("Threads"), Math::max), 0, 200, TimeUnit.MILLISECONDS);
    }

    static int freePorts() {
        return FreePorts.inARow(5);
    }

    static int dhcpPort(int port) {
        return port + 3;
    }

    static int tftpPort(int port) {
        return port + 4;
    }

    static String[] withBootService(int port, Path secrets, Path bootFiles) {
        return new String[] {
            "--secrets-dir=" + secrets,
            "--boot-files=" + bootFiles,
            "--boot-listen=127.0.0.1:" + (port + 1),
            "--dhcp=server",
            "--dhcp-port=" + dhcpPort(port),
            "--tftp-port=" + tftpPort(port)
        };
    }

    void webhook() throws IOException {
        Programs.http("POST", port, "/webhook", Map.of("X-Gitlab-Token", WEBHOOK_SECRET));
    }

    double cpu() {
        return process.info().totalCpuDuration().orElseThrow().toMillis() / 1e3;
    }

    /** Returns the peak of the daemon's resident memory. */
    long peakMiB() {
        return status("VmHWM") / 1024;
    }

    String used() {
        return "%.1f CPU s, at most %d MiB and %d threads".formatted(cpu(), peakMiB(), mostThreads.get());
    }

    private long status(String field) {
        try {
            return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
                    .filter(line -> line.startsWith(field + ":"))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                    .sum();
        } catch (IOException e) {
            throw new IllegalStateException("The daemon has stopped; see daemon.log.", e);
        }
    }

    @Override
    public void close() {
        sampler.shutdown();
        process.destroy();
        process.onExit().join();
    }
}
