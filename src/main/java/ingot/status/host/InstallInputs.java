package ingot.status.host;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * The details of what an install was made from. A roll uses them to tell a real change from a step back to something
 * earlier.
 *
 * @param setup the digest of the install's inputs apart from the image
 * @param version the Kubernetes version that the host's cluster declared
 * @param earlier digests of what this host's earlier installs were made from, with the latest last
 * @param profiles digests of the known versions of the host's profile, ending with the one that this install was made
 *     from
 * @param parts a short form of each input, by name, so that a change can be described in words; empty if not known
 */
public record InstallInputs(
        String setup,
        @Nullable String version,
        List<String> earlier,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> profiles,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        SortedMap<String, String> parts) {
    /** The part that names the secrets which the install was given. */
    public static final String SECRETS = "secrets";

    public InstallInputs {
        requireNonNull(setup);
    }
}
