package ingot.e2e.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.daemon.DaemonSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Runs {@code ingot serve} from the packaged jar, as a process of its own. */
public final class Packaged implements Running {
    private static final Path JAR =
            Path.of(System.getProperty("ingot.jar", "target/ingot-runner.jar")).toAbsolutePath();
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final Process process;
    private final Path output;
    private final DaemonSettings.Address listen;

    /**
     * Starts the daemon. {@code wrapper} is empty, or is a command such as {@code nsenter} that replaces itself with
     * the command that follows it.
     */
    Packaged(Flags flags, Path output, List<String> wrapper) throws IOException {
        assertTrue(Files.exists(JAR), JAR + " is missing. Build it with mvn package.");
        this.output = output;
        listen = flags.listen();
        List<String> command = new ArrayList<>(wrapper);
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        // A killed JVM would leave its performance data and its temporary files behind.
        command.addAll(List.of("-XX:-UsePerfData", "-Djava.io.tmpdir=" + output.getParent()));
        // Without this option a full collection leaves some garbage in place, which a heap histogram counts as live.
        command.add("-XX:MarkSweepAlwaysCompactCount=1");
        command.addAll(List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-jar", JAR.toString(), "serve"));
        command.addAll(flags.arguments());
        var builder = new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output.toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("INGOT_"));
        process = builder.start();
    }

    public Packaged awaitListening() {
        Patience.until("the daemon to listen", () -> said("Listening on") || !process.isAlive(), this::toString);
        assertTrue(process.isAlive(), this::toString);
        return this;
    }

    public HttpResponse<String> get(String path) {
        var request =
                HttpRequest.newBuilder(URI.create("http://" + listen + path)).timeout(Duration.ofMinutes(1));
        return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }

    public long pid() {
        return process.pid();
    }

    /** Ends the daemon with SIGKILL. The test fails if the daemon had already ended. */
    public void kill() {
        assertTrue(process.isAlive(), () -> "The daemon had ended by itself.\n" + this);
        close();
    }

    public void signal(String name) throws IOException, InterruptedException {
        assertEquals(
                0,
                new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid())
                        .start()
                        .waitFor());
    }

    /** Sends SIGTERM, and returns the daemon's exit status. */
    public int terminate() {
        process.destroy();
        return awaitExit();
    }

    public int awaitExit() {
        Patience.until("the daemon to end", () -> !process.isAlive(), this::toString);
        return process.exitValue();
    }

    @Override
    public List<String> log() {
        try {
            return new String(Files.readAllBytes(output), UTF_8).lines().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        process.destroyForcibly();
        awaitExit();
    }

    @Override
    public String toString() {
        return String.join("\n", log());
    }
}
