package ingot.daemon;

import static java.util.Objects.requireNonNull;

import ingot.boot.BootHost;
import ingot.boot.BootService;
import ingot.boot.BootSettings;
import ingot.reconcile.Ports;
import ingot.status.report.BootSetup;
import java.net.URI;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Tells the engine what the boot service can offer a host just now. {@code service} supplies null without {@code
 * --boot-listen}, and until the service listens.
 */
record BootServiceReadiness(Supplier<@Nullable BootService> service) implements Ports.Isos {
    /** Returns why no host can be installed, or null if hosts can be. */
    @Nullable
    String installObstacle() {
        BootService boot = service.get();
        if (boot == null) return "The daemon runs without --boot-listen.";
        List<String> missing = boot.missingFiles();
        return missing.isEmpty() ? null : "The daemon's --boot-files lacks " + String.join(", ", missing) + ".";
    }

    BootSetup setup() {
        BootService boot = service.get();
        return boot == null ? BootSetup.NONE : boot.setup();
    }

    URI loaderUrl(BootHost host) {
        return requireNonNull(service.get()).loaderUrl(host);
    }

    @Nullable
    URI plainUrl(String path) {
        BootService boot = service.get();
        return boot == null ? null : boot.plainUrl(path);
    }

    @Override
    public @Nullable String obstacle() {
        BootService boot = service.get();
        return boot == null ? null : boot.isoObstacle();
    }

    @Override
    public URI url(String attempt, String key) {
        return requireNonNull(service.get()).isoUrl(attempt, key);
    }

    void tellWhatIsMissing(@Nullable BootSettings settings, Consumer<String> notice) {
        String remedy = settings == null
                ? ""
                : " Run: sudo ingot-build-installer %s (from a checkout, deploy/installer/build). The daemon needs no restart."
                        .formatted(settings.files().toAbsolutePath());
        String obstacle = installObstacle();
        String isoObstacle = obstacle();
        if (obstacle != null) notice.accept("No host can be installed. " + obstacle + remedy);
        else if (isoObstacle != null) notice.accept(isoObstacle + remedy);
    }
}
