package ingot.boot.image;

import java.nio.file.Path;

/**
 * A verified image, as a raw disk that the installer can write.
 *
 * @param sha256 the hex digest of the image as it was downloaded, which names it in stamps and records
 * @param fileSha256 that of {@code file}, which differs if the image was converted
 * @param compression that of {@code file}, and so never {@code BZ2}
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
