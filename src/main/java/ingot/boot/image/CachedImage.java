package ingot.boot.image;

import java.nio.file.Path;

/**
 * A verified image, stored as a raw disk that the installer can write.
 *
 * @param sha256 the hex digest of the image as it was downloaded, which identifies the image in stamps and records
 * @param fileSha256 the hex digest of {@code file}, which differs from {@code sha256} if the image was converted
 * @param compression the compression of {@code file}; never {@code BZ2}, since such images are converted
 */
public record CachedImage(Path file, String sha256, String fileSha256, Compression compression) {
    public enum Compression {
        NONE,
        GZ,
        XZ,
        ZST,
        BZ2
    }
}
