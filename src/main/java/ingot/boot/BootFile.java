package ingot.boot;

import ingot.fleet.Mac;
import ingot.status.report.BootEvent;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A file in the directory of boot files.
 *
 * @param proves what a machine's complete download of the file shows of its boot; null if it shows nothing new
 */
public record BootFile(String name, @Nullable BootEvent proves) {
    public Path in(Path directory) {
        return directory.resolve(name).toAbsolutePath();
    }

    /** The path that one host is told. The MAC in it lets the daemon tell which host has fetched the file. */
    public String pathFor(Mac mac) {
        return folder(mac) + "/" + name;
    }

    /** A MAC as it appears in paths. */
    public static String folder(Mac mac) {
        return mac.text().replace(':', '-');
    }
}
