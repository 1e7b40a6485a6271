package ingot.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;

/** Runs other programs, and sends them HTTP requests on loopback. */
final class Programs {
    static final String INGOT = Path.of("ingot").toAbsolutePath().toString();

    private Programs() {}

    static String run(Path dir, String... command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command)
                .directory(dir.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) throw new IOException(String.join(" ", command) + ": " + output);
        return output;
    }

    static String http(String method, int port, String path, Map<String, String> headers) throws IOException {
        var call = (HttpURLConnection)
                URI.create("http://127.0.0.1:" + port + path).toURL().openConnection();
        call.setRequestMethod(method);
        headers.forEach(call::setRequestProperty);
        try (var body = call.getInputStream()) {
            return new String(body.readAllBytes(), UTF_8);
        }
    }
}
