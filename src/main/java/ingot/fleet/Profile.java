package ingot.fleet;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A valid Profile.
 *
 * @param userData the text of the cloud-init template, with LF line ends
 */
public record Profile(
        String name,
        Place place,
        Image image,
        List<String> sshKeys,
        @Nullable String userData) {
    /** {@code checksum} is {@code sha256:HEX} or {@code sha512:HEX} in lower case, or the URL of a checksum file. */
    public record Image(String url, String checksum) {}
}
