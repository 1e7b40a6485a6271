package ingot.boot.image;

import java.nio.file.Path;

/** A verified image. {@code sha256} is the hex digest of the file as it is, compressed or not. */
public record CachedImage(Path file, String sha256, Compression compression) {
    public enum Compression {
        NONE,
        GZ,
        XZ,
        ZST
    }
}
