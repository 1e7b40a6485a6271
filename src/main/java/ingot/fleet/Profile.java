package ingot.fleet;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A valid Profile.
 *
 * @param userData the text of the cloud-init template, with LF line ends
 * @param maxUnavailable how many of its hosts outside any cluster a roll takes at a time
 * @param ignition the text of the Ignition template; never beside {@code userData}
 */
public record Profile(
        String name,
        SourceLocation place,
        Image image,
        List<String> sshKeys,
        @Nullable String userData,
        OnChange onChange,
        int maxUnavailable,
        @Nullable String ignition) {
    public enum OnChange {
        HOLD,
        ROLLING
    }

    /** {@code checksum} is {@code sha256:HEX} or {@code sha512:HEX} in lower case, or the URL of a checksum file. */
    public record Image(String url, String checksum) {
        /** Whether what it names can change with no commit. */
        public boolean mayChange() {
            return checksum.contains("/");
        }
    }
}
