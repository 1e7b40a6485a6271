package ingot.boot.kubeadm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** Reads the shell scripts that are stored as resources of this package. */
final class ScriptResources {
    private ScriptResources() {}

    static String read(String name) {
        try (InputStream in = requireNonNull(ScriptResources.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
