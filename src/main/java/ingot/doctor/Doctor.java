package ingot.doctor;

import static java.util.Objects.requireNonNullElseGet;

import ingot.bmc.Bmc;
import ingot.bmc.BmcException;
import ingot.bmc.redfish.Redfish;
import ingot.boot.image.FirmwareCache;
import ingot.boot.image.ImageCache;
import ingot.daemon.BmcDrivers;
import ingot.daemon.DaemonSettings;
import ingot.decide.bmc.BmcPolling;
import ingot.fleet.BmcAddress;
import ingot.fleet.DesiredState;
import ingot.fleet.FirmwareSpec;
import ingot.fleet.Host;
import ingot.fleet.Problem;
import ingot.fleet.Profile;
import ingot.fleet.read.FleetReader;
import ingot.git.GitStore;
import ingot.git.Tips;
import ingot.reconcile.secrets.SecretCache;
import ingot.secrets.Credentials;
import ingot.secrets.DirectorySecrets;
import ingot.secrets.Key;
import ingot.secrets.Secrets;
import ingot.status.Reason;
import ingot.status.Text;
import ingot.status.file.StatusFiles;
import ingot.status.report.ImageState;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** Runs the checks of a site in order, and reports each as it ends. */
public final class Doctor implements AutoCloseable {
    private static final int BMCS_AT_ONCE = 32;

    private static final Duration IMAGE_PATIENCE = Duration.ofSeconds(30);

    private final DaemonSettings settings;
    private final @Nullable DesiredState local;
    private final Consumer<Check> report;
    private final Vertx vertx = Vertx.vertx(
            new VertxOptions().setFileSystemOptions(new FileSystemOptions().setClassPathResolvingEnabled(false)));
    private final BmcDrivers drivers = new BmcDrivers(vertx, () -> true);

    /** The documents to check, and the secrets that the daemon would have with them. */
    private record Site(DesiredState desired, SecretCache secrets) {
        Duration requestTimeout() {
            return BmcPolling.requestTimeout(desired.policy());
        }
    }

    /** Makes a doctor. {@code local} is the fleet in a person's folder, or null to take the one in the repository. */
    public Doctor(DaemonSettings settings, @Nullable DesiredState local, Consumer<Check> report) {
        this.settings = settings;
        this.local = local;
        this.report = report;
    }

    /** Runs every check. {@code user} is the daemon's user if root runs this for it, and otherwise null. */
    public void checkAll(@Nullable String user) {
        new MachineChecks(settings, report).run();
        if (user != null) new UserChecks(settings, user, report).run();
        Site site = site(report);
        if (site == null) return;
        documents(site.desired());
        site.desired().profiles().values().forEach(this::image);
        firmware(site.desired());
        bmcs(site);
    }

    /** Returns the replies of the host's BMC, or reports why there are none and returns empty. */
    public Optional<String> record(String name) {
        List<Check> checks = new ArrayList<>();
        Site site = site(checks::add);
        Host host = site == null ? null : site.desired().hosts().get(name);
        if (site == null || host == null) {
            checks.stream().filter(check -> check.result() == Check.Result.FAIL).forEach(report);
            report.accept(Check.fail(
                    name, "The fleet has no valid Host of that name.", "Check the name, and run: ingot validate"));
            return Optional.empty();
        }
        var bmc = new BmcChecks(host, null);
        Secrets.Lookup secret = site.secrets().credentials(host.bmc().credentials());
        if (host.bmc().address().protocol() == BmcAddress.Protocol.IPMI) {
            report.accept(Check.fail(
                    name, "Only a Redfish BMC can be recorded.", "For IPMI, send the output of: ingot diag " + name));
        } else if (secret instanceof Secrets.Lookup.Found found) {
            try {
                var redfish = new Redfish(vertx, site.requestTimeout(), () -> true);
                return Optional.of(BmcChecks.withEitherPassword(found, login -> redfish.record(host.bmc(), login)));
            } catch (CompletionException e) {
                report.accept(bmc.failure(BmcException.faultOf(e)));
            }
        } else report.accept(bmc.failure(Reason.SECRET_MISSING, ((Secrets.Lookup.Missing) secret).detail()));
        return Optional.empty();
    }

    /** Checks the repository and the key. Returns null if there are no documents to go on with. */
    private @Nullable Site site(Consumer<Check> checks) {
        var repository = new RepositoryChecks(settings, checks);
        Path scratch = scratch();
        Key stored = repository.loadKey();
        // A new key opens none of the fleet's Secrets, which is what the daemon would find too.
        Key key = requireNonNullElseGet(stored, Key::generate);
        try (GitStore git = repository.open(scratch, key)) {
            Tips tips = git == null ? null : repository.fetch(git);
            repository.checkKey(stored, tips);
            // A refused commit may name any address as a BMC's, to be sent the password.
            if (git != null && tips != null && !repository.trusts(git, tips, key)) return null;
            DesiredState desired = local != null || tips == null ? local : read(tips);
            if (desired == null) {
                checks.accept(Check.fail(
                        "documents",
                        "There are none to read, so no image or BMC was checked.",
                        "To check a fleet that is not pushed yet, name its folder: ingot doctor DIR"));
                return null;
            }
            var secrets = new SecretCache(new DirectorySecrets(settings.secretsDir()), key, notice -> {});
            secrets.follow(desired.secrets());
            return new Site(desired, secrets);
        } finally {
            FileUtils.deleteQuietly(scratch.toFile());
        }
    }

    private static Path scratch() {
        try {
            return Files.createTempDirectory("ingot-doctor");
        } catch (IOException e) {
            throw new UncheckedIOException("Can't make a temporary folder: " + e, e);
        }
    }

    private static DesiredState read(Tips tips) {
        return FleetReader.read(
                StatusFiles.sources(
                        tips.desired().files(),
                        tips.status() == null
                                ? Collections.emptySortedMap()
                                : tips.status().files()),
                tips.desired().around());
    }

    private void documents(DesiredState desired) {
        List<Problem> errors = desired.problems().stream()
                .filter(problem -> !problem.warning())
                .toList();
        if (!errors.isEmpty())
            report.accept(Check.fail(
                    "documents",
                    "They have %s. The first is %s".formatted(Text.count(errors.size(), "error"), errors.get(0)),
                    Reason.INVALID_DOCUMENT.remedy));
        else if (desired.documents() == 0)
            report.accept(Check.warn("documents", "There are none.", "Name the fleet's folder, or correct --path."));
        else
            report.accept(Check.ok(
                    "documents",
                    "They are valid, with " + Text.count(desired.hosts().size(), "host") + "."));
    }

    private void image(Profile profile) {
        String subject = "profile " + profile.name();
        ImageState.Broken broken = ImageCache.probe(profile.image(), IMAGE_PATIENCE);
        report.accept(
                broken == null
                        ? Check.ok(
                                subject, "Its image can be fetched, and has a checksum. The daemon verifies the image.")
                        : Check.fail(subject, broken.detail(), Reason.of(broken.flaw()).remedy));
    }

    private void firmware(DesiredState desired) {
        Map<String, Set<FirmwareSpec>> byProfile = new TreeMap<>();
        for (Host host : desired.hosts().values()) {
            if (host.profile() == null) continue;
            byProfile
                    .computeIfAbsent(host.profile(), name -> new LinkedHashSet<>())
                    .addAll(host.needs().firmware());
        }
        byProfile.forEach((profile, specs) -> specs.forEach(spec -> firmware("profile " + profile, spec)));
    }

    private void firmware(String subject, FirmwareSpec spec) {
        if (spec.file() == null) return;
        ImageState.Broken broken = FirmwareCache.probe(spec.file(), IMAGE_PATIENCE);
        report.accept(
                broken == null
                        ? Check.ok(
                                subject,
                                "The file of its %s firmware %s can be fetched. The daemon verifies the file."
                                        .formatted(spec.part(), spec.version()))
                        : Check.fail(subject, broken.detail(), Reason.FIRMWARE_FILE_UNUSABLE.remedy));
    }

    private void bmcs(Site site) {
        Path bootFiles = settings.boot() == null ? null : settings.boot().files();
        ExecutorService pool = Executors.newFixedThreadPool(BMCS_AT_ONCE);
        List<CompletableFuture<List<Check>>> results = new ArrayList<>();
        for (Host host : site.desired().hosts().values()) {
            // A pause means hands off, and its BMC may be in the middle of an update.
            if (host.state() == Host.State.PAUSED) continue;
            Secrets.Lookup secret = site.secrets().credentials(host.bmc().credentials());
            results.add(CompletableFuture.supplyAsync(
                    () -> new BmcChecks(host, bootFiles).run(secret, login -> open(host, login, site.requestTimeout())),
                    pool));
        }
        pool.shutdown();
        results.forEach(result -> result.join().forEach(report));
    }

    private synchronized Bmc open(Host host, Credentials login, Duration timeout) {
        return drivers.open(host.bmc(), login, timeout);
    }

    @Override
    public void close() {
        vertx.close().toCompletionStage().toCompletableFuture().join();
    }
}
