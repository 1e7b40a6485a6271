package ingot.status.host;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * More of what an install was made from, so that a roll can tell a real change and a step back.
 *
 * @param setup the digest of its inputs apart from the image
 * @param version the Kubernetes version that its cluster declared
 * @param earlier digests of what this host's earlier installs were made from, the latest last
 * @param profiles digests of what its profile is known to have said, the one that it was made from last
 * @param parts each input by its name, in short, so that a change can be told in words; empty if they are not known
 */
public record InstallInputs(
        String setup,
        @Nullable String version,
        List<String> earlier,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> profiles,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        SortedMap<String, String> parts) {
    public InstallInputs {
        requireNonNull(setup);
    }
}
