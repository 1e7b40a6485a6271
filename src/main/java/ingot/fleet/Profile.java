package ingot.fleet;

import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * A valid Profile document.
 *
 * @param userData the text of the cloud-init template, with LF line ends
 * @param maxUnavailable how many of its hosts outside any cluster may be down at a time during a roll
 * @param ignition the text of the Ignition template. A profile never has both this and {@code userData}
 */
public record Profile(
        String name,
        SourceLocation place,
        Image image,
        List<String> sshKeys,
        @Nullable String userData,
        OnChange onChange,
        int maxUnavailable,
        @Nullable String ignition,
        SortedMap<String, String> vars) {
    public enum OnChange {
        HOLD,
        ROLLING
    }

    /**
     * A disk image to download.
     *
     * @param checksum {@code sha256:HEX} or {@code sha512:HEX} in lower case, or the URL of a checksum file
     */
    public record Image(String url, String checksum) {
        /** Returns whether the image can change without a commit, which it can if its digest is in a checksum file. */
        public boolean mayChange() {
            return checksum.contains("/");
        }
    }
}
