package ingot.status;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * More of what an install was made from, so that a roll can tell a real change and a step back.
 *
 * @param setup the digest of its inputs apart from the image
 * @param version the Kubernetes version that its cluster declared
 * @param earlier digests of what this host's earlier installs were made from, the latest last
 */
public record Recipe(String setup, @Nullable String version, List<String> earlier) {
    public Recipe {
        requireNonNull(setup);
    }
}
