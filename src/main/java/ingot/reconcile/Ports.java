package ingot.reconcile;

import ingot.bmc.Bmc;
import ingot.boot.Images;
import ingot.cluster.Clusters;
import ingot.fleet.BmcSpec;
import ingot.fleet.Mac;
import ingot.git.Journal;
import ingot.git.Remote;
import ingot.secrets.Credentials;
import ingot.secrets.Decrypter;
import ingot.secrets.Secrets;
import ingot.secrets.Signer;
import ingot.status.report.BootSetup;
import java.net.URI;
import java.time.Duration;
import java.util.HexFormat;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * All that the engine touches.
 *
 * @param bootObstacle why no machine can be booted just now, if so
 * @param loaderUrl where that port's firmware finds the loader by HTTP; asked only while there is no obstacle
 */
public record Ports(
        Loop loop,
        RandomGenerator random,
        Remote remote,
        Journal journal,
        Drivers drivers,
        Secrets secrets,
        Decrypter decrypter,
        Signer signer,
        Images images,
        Clusters clusters,
        Supplier<@Nullable String> bootObstacle,
        Supplier<BootSetup> bootSetup,
        Function<Mac, URI> loaderUrl,
        Isos isos,
        Meter meter,
        Listener listener) {

    public interface Drivers {
        Bmc open(BmcSpec spec, Credentials credentials, Duration requestTimeout);
    }

    /** The boot service's virtual media. */
    public interface Isos {
        /** Why no ISO can be served just now, if so. */
        @Nullable
        String obstacle();

        URI url(String attempt, String key);
    }

    String newId() {
        return HexFormat.of().toHexDigits(random.nextLong());
    }
}
