package ingot.boot;

import ingot.fleet.Mac;
import ingot.status.report.BootEvent;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * A file in the directory of boot files.
 *
 * @param proves the step of a boot that a complete download of this file proves, or null if it proves nothing new
 */
public record BootFile(String name, @Nullable BootEvent proves) {
    public Path in(Path directory) {
        return directory.resolve(name).toAbsolutePath();
    }

    public boolean isIn(Path directory) {
        return Files.isRegularFile(in(directory)) && Files.isReadable(in(directory));
    }

    /** Returns the SHA-256 of the file as it is now, in hex, or null if the file can't be read. */
    public @Nullable String sha256(Path directory) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            Files.copy(in(directory), new DigestOutputStream(OutputStream.nullOutputStream(), digest));
            return HexFormat.of().formatHex(digest.digest());
        } catch (IOException e) {
            return null;
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /**
     * Returns the path at which one host fetches this file. The MAC in the path tells the daemon which host that was.
     */
    public String pathFor(Mac mac) {
        return folder(mac) + "/" + name;
    }

    /** Returns a MAC in the form that paths use. */
    public static String folder(Mac mac) {
        return mac.text().replace(':', '-');
    }
}
