package ingot.status.host;

import static java.util.Objects.requireNonNull;

import ingot.fleet.Architecture;
import ingot.fleet.BmcSpec.Lease;
import ingot.fleet.BootFallback;
import ingot.fleet.Network;
import org.jspecify.annotations.Nullable;

/**
 * What the host's document said when it was last valid. The boot service answers from this copy, so a broken document
 * does not interrupt it. An ISO's network settings are kept in the {@link Attempt} instead, because they must not
 * change with the document.
 */
public record DeclaredSpec(
        String file,
        @Nullable String rack,
        @Nullable String profile,
        @Nullable String address,
        @Nullable Network network,
        @Nullable String cluster,
        @Nullable Lease bmcLease,
        @Nullable BootFallback bootFallback,
        @Nullable Architecture architecture) {
    public DeclaredSpec {
        requireNonNull(file);
    }
}
