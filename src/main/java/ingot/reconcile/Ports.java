package ingot.reconcile;

import ingot.bmc.Bmc;
import ingot.boot.BootHost;
import ingot.boot.FirmwareFiles;
import ingot.boot.Images;
import ingot.cluster.Clusters;
import ingot.fleet.BmcSpec;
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
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Everything outside itself that the engine uses. The daemon passes the real things, and the simulation passes models.
 *
 * @param bootObstacle supplies the reason why no machine can be booted just now, or null if machines can be
 * @param loaderUrl returns the URL from which the firmware of that host fetches the loader; called only while there is
 *     no obstacle
 */
public record Ports(
        Loop loop,
        RandomGenerator random,
        Remote remote,
        Journal journal,
        Drivers drivers,
        Resolver resolver,
        Secrets secrets,
        Decrypter decrypter,
        Signer signer,
        Images images,
        FirmwareFiles firmware,
        Clusters clusters,
        Supplier<@Nullable String> bootObstacle,
        Supplier<BootSetup> bootSetup,
        Function<BootHost, URI> loaderUrl,
        Isos isos,
        Meter meter,
        Listener listener) {

    public interface Drivers {
        Bmc open(BmcSpec spec, Credentials credentials, Duration requestTimeout);
    }

    public interface Resolver {
        /** Returns the IP addresses of a DNS name. The stage fails if the name has none. */
        CompletionStage<List<String>> addresses(String name);
    }

    /** The ISOs that the boot service serves as virtual media. */
    public interface Isos {
        /** Returns why no ISO can be served just now, or null if ISOs can be served. */
        @Nullable
        String obstacle();

        URI url(String attempt, String key);
    }

    String newId() {
        return HexFormat.of().toHexDigits(random.nextLong());
    }
}
