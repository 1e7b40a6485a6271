package ingot.reconcile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import ingot.boot.BootHost;
import ingot.boot.BootHosts;
import ingot.boot.BootIso;
import ingot.boot.DhcpMode;
import ingot.boot.Order;
import ingot.boot.Traffic;
import ingot.boot.UnknownPort;
import ingot.decide.HostSituation;
import ingot.decide.attempt.InstallerNetboot;
import ingot.decide.identity.CallerIdentity;
import ingot.fleet.Architecture;
import ingot.fleet.BmcSpec;
import ingot.fleet.BootFallback;
import ingot.fleet.Host;
import ingot.fleet.Mac;
import ingot.status.Reason;
import ingot.status.host.Attempt;
import ingot.status.host.DeclaredSpec;
import ingot.status.host.HostRecord;
import ingot.status.report.BootEvent;
import ingot.status.report.Call;
import java.net.URI;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tables from which the boot service answers machines. The service reads them on its own threads, and whatever it
 * hears from a machine is passed on to the loop.
 */
final class BootTable implements BootHosts {
    /** The entries that one host has in the tables. */
    private record Listing(@Nullable BootHost host, List<Mac> otherPorts, List<String> attempts) {}

    /** The token with which an attempt's installer may fetch its image and send its output. */
    private record InstallerToken(String host, String token) {}

    /** An ISO that the boot service serves. {@code key} is the secret part of its URL, which only the BMC is told. */
    private record OfferedIso(String host, String key, BootIso iso) {}

    private record Observation(String host, Object seen) {}

    private final Engine engine;
    private final Map<String, Listing> listings = new HashMap<>();
    private final Map<String, String> byAttempt = new HashMap<>();
    /**
     * Each host's last attempt that had a permit and ran out of time. The installer of such an attempt may still be
     * writing.
     */
    private final Map<String, InstallerToken> overdue = new HashMap<>();

    private final Map<Mac, BootHost> byMac = new ConcurrentHashMap<>();
    private final Map<Mac, String> otherPorts = new ConcurrentHashMap<>();
    private final Map<String, InstallerToken> tokens = new ConcurrentHashMap<>();
    private final Map<String, OfferedIso> isos = new ConcurrentHashMap<>();
    private final Set<Observation> underWay = ConcurrentHashMap.newKeySet();
    private final BmcLeases bmcLeases = new BmcLeases();
    private final PossiblePorts possiblePorts = new PossiblePorts();

    BootTable(Engine engine) {
        this.engine = engine;
    }

    /** Brings the host's entries up to date. {@code host} is null if its document is gone or not valid. */
    void update(String name, @Nullable Host host, HostRecord record) {
        bmcLeases.update(name, record, host != null);
        noteOverdue(name, record);
        Attempt attempt = record.activeAttempt();
        InstallerToken installer = attempt == null ? null : tokens.get(attempt.id());
        if (attempt != null && (installer == null || !installer.host().equals(name)))
            installer = new InstallerToken(name, installerToken(attempt));
        BootHost bootHost = bootHost(name, host, record, installer);
        boolean named = bootMac(host, record) != null;
        Attempt.EarlierWrite earlier =
                record.attempt() == null ? null : record.attempt().earlier();
        Listing next = new Listing(
                bootHost,
                bootHost == null || bootHost.installer() == null || !named
                        ? List.of()
                        : record.hardware().macs().stream()
                                .flatMap(mac -> Mac.parse(mac).stream())
                                .filter(mac -> !mac.equals(bootHost.mac()))
                                .toList(),
                Stream.of(
                                record.attempt() == null
                                        ? null
                                        : record.attempt().id(),
                                earlier == null ? null : earlier.attempt(),
                                record.install() == null
                                        ? null
                                        : record.install().id())
                        .filter(Objects::nonNull)
                        .toList());
        // Add the new entries before removing the old ones, so that no request finds the host missing in between.
        Listing old = listings.put(name, next);
        if (bootHost != null && bootHost.installer() != null && !named)
            possiblePorts.offer(bootHost, record.hardware());
        else possiblePorts.withdraw(name);
        if (bootHost != null && host != null && named) byMac.put(bootHost.mac(), bootHost);
        else if (bootHost != null && !bootHost.mac().equals(Mac.UNKNOWN))
            byMac.merge(bootHost.mac(), bootHost, (there, own) -> there.name().equals(name) ? own : there);
        next.otherPorts().forEach(mac -> otherPorts.put(mac, name));
        next.attempts().forEach(id -> byAttempt.put(id, name));
        if (attempt != null && installer != null) tokens.put(attempt.id(), installer);
        if (attempt != null && installer != null) offerIso(name, record, attempt, installer, bootHost, host);
        if (old != null) withdraw(name, old, next, attempt == null ? null : attempt.id());
    }

    private void noteOverdue(String name, HostRecord record) {
        Attempt last = record.attempt();
        boolean timedOut = record.failure() != null && record.failure().reason() == Reason.INSTALL_TIMED_OUT;
        if (!timedOut || last == null || last.active() || last.permit() == null || overdue.containsKey(last.id()))
            return;
        overdue.values().removeIf(installer -> installer.host().equals(name));
        overdue.put(last.id(), new InstallerToken(name, installerToken(last)));
    }

    private void offerIso(
            String name,
            HostRecord record,
            Attempt attempt,
            InstallerToken installer,
            @Nullable BootHost listed,
            @Nullable Host host) {
        Attempt.Media media = attempt.media();
        Mac bootMac = bootMac(host, record);
        if (listed != null && media != null && InstallerNetboot.isOffered(record, attempt, bootMac)) {
            var offer = new BootHost.InstallerOffer(attempt.id(), installer.token(), false, false, arguments(host));
            // A port that is learnt during the attempt must not change the ISO's bytes.
            var iso = new BootIso(requireNonNullElse(bootMac, Mac.UNKNOWN), offer, media, listed.architecture());
            isos.put(attempt.id(), new OfferedIso(name, isoKey(attempt), iso));
        } else isos.remove(attempt.id());
    }

    void keepOnly(Set<String> names) {
        List.copyOf(listings.keySet()).stream()
                .filter(name -> !names.contains(name))
                .forEach(this::forget);
    }

    void forget(String name) {
        bmcLeases.forget(name);
        possiblePorts.withdraw(name);
        Listing old = listings.remove(name);
        if (old != null) withdraw(name, old, new Listing(null, List.of(), List.of()), null);
    }

    private void withdraw(String name, Listing old, Listing kept, @Nullable String active) {
        if (old.host() != null && !old.host().equals(kept.host()))
            byMac.remove(old.host().mac(), old.host());
        for (Mac mac : old.otherPorts()) {
            if (!kept.otherPorts().contains(mac)) otherPorts.remove(mac, name);
        }
        for (String id : old.attempts()) {
            if (!kept.attempts().contains(id)) byAttempt.remove(id, name);
            if (id.equals(active)) continue;
            tokens.computeIfPresent(id, (key, installer) -> installer.host().equals(name) ? null : installer);
            isos.computeIfPresent(id, (key, offer) -> offer.host().equals(name) ? null : offer);
        }
    }

    private @Nullable BootHost bootHost(
            String name, @Nullable Host host, HostRecord record, @Nullable InstallerToken installer) {
        DeclaredSpec declared = record.declared();
        if (declared == null || record.has(HostRecord.Mark.UNDECLARED)) return null;
        Mac bootMac = bootMac(host, record);
        Mac mac = Stream.of(bootMac, parsed(record.bootPort()), bootMac(null, record))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(Mac.UNKNOWN);
        Attempt attempt = record.activeAttempt();
        // Anyone who knows the MAC can fetch the boot script, so the token of an ISO is never put in a script.
        BootHost.InstallerOffer offer = attempt != null
                        && installer != null
                        && attempt.media() == null
                        && InstallerNetboot.isOffered(record, attempt, bootMac)
                ? new BootHost.InstallerOffer(
                        attempt.id(),
                        installer.token(),
                        takesItsAddress(host),
                        record.has(HostRecord.Mark.SIGNED_LOADER),
                        arguments(host))
                : null;
        return new BootHost(
                name,
                mac,
                declared.address(),
                declared.network(),
                offer,
                // Every fallback goes through iPXE, which Secure Boot refuses.
                record.bootDevices() != null && record.bootDevices().secureBoot()
                        ? BootFallback.NONE
                        : requireNonNullElse(declared.bootFallback(), BootFallback.NONE),
                requireNonNullElse(declared.architecture(), Architecture.X86_64));
    }

    /**
     * Returns the declared port, or null if there is none. While records conflict, this goes by the MAC on record,
     * because a mistyped MAC must not give this host's address to another machine.
     */
    private static @Nullable Mac bootMac(@Nullable Host host, HostRecord record) {
        if (host != null && !record.has(HostRecord.Mark.IN_CONFLICT)) return host.bootMac();
        return record.machine() == null ? null : parsed(record.machine().bootMac());
    }

    private static @Nullable Mac parsed(@Nullable String mac) {
        return mac == null ? null : Mac.parse(mac).orElse(null);
    }

    private static List<String> arguments(@Nullable Host host) {
        return host == null ? List.of() : InstallerNetboot.arguments(host);
    }

    private boolean takesItsAddress(@Nullable Host host) {
        // A daemon that restarts forgets a port that it knew only by its UUID, and would give that port no lease.
        return host != null
                && (engine.options.dhcp() != DhcpMode.SERVER || host.bootMac() == null)
                && CallerIdentity.addressIsOnBootNetwork(host, engine.bootSetup());
    }

    /** Returns the URL that the host's BMC is told to boot from: that of the attempt's ISO, or else of its loader. */
    URI urlForBmc(String name, Attempt attempt) {
        if (attempt.media() != null) return isoUrl(attempt);
        return engine.ports
                .loaderUrl()
                .apply(requireNonNull(requireNonNull(listings.get(name)).host()));
    }

    URI isoUrl(Attempt attempt) {
        return engine.ports.isos().url(attempt.id(), isoKey(attempt));
    }

    /** Returns the secret part of the ISO's URL. It has only 128 bits, because BMCs limit a URL's length. */
    private String isoKey(Attempt attempt) {
        return engine.ports
                .signer()
                .sign("iso", attempt.host() + " " + attempt.id())
                .substring(0, 32);
    }

    private String installerToken(Attempt attempt) {
        return engine.ports.signer().sign("installer", attempt.host() + " " + attempt.id());
    }

    String firstBootToken(String attempt, String host) {
        return engine.ports.signer().sign("first-boot", host + " " + attempt);
    }

    @Override
    public boolean answering() {
        BooleanSupplier tenure = engine.options.tenure();
        boolean owner = !engine.view().commit().isEmpty();
        return tenure == null ? owner || !engine.replaced : owner && tenure.getAsBoolean();
    }

    @Override
    public @Nullable BootHost byMac(Mac mac) {
        BootHost host = declared(mac);
        return host != null ? host : engine.discovery.visitors.byMac(mac);
    }

    private @Nullable BootHost declared(Mac mac) {
        BootHost host = byMac.get(mac);
        if (host != null && host.installer() != null) return host;
        // A blocked host's record may keep a mistyped MAC, which must not keep the port's own machine from booting.
        BootHost booting = possiblePorts.byMac(mac);
        return booting != null ? booting : host;
    }

    @Override
    public void introduce(UnknownPort port) {
        possiblePorts.introduce(port);
        if (declared(port.mac()) == null) engine.discovery.visitors.introduce(port);
    }

    @Override
    public BmcSpec.@Nullable Lease bmcLease(Mac mac) {
        return bmcLeases.of(mac);
    }

    @Override
    public void saw(Mac mac, BootEvent event) {
        BootHost host = declared(mac);
        if (host != null && host.installer() != null)
            tell(new Observation(host.name(), event), reconciler -> reconciler.saw(event));
        String owner = otherPorts.get(mac);
        if (owner != null) tell(new Observation(owner, mac), reconciler -> reconciler.sawOtherPort(mac));
    }

    @Override
    public @Nullable BootIso iso(String attempt, String key) {
        OfferedIso offer = isos.get(attempt);
        return offer != null && same(offer.key(), key) ? offer.iso() : null;
    }

    @Override
    public void sawIso(String attempt, BootEvent event) {
        OfferedIso offer = isos.get(attempt);
        if (offer != null) tell(new Observation(offer.host(), event), reconciler -> reconciler.saw(event));
    }

    @Override
    public void count(Traffic what, long amount) {
        engine.ports.meter().traffic(what, amount);
    }

    /**
     * Passes an observation to the loop, unless the same one is already on its way. Packets can arrive faster than the
     * loop runs.
     */
    private void tell(Observation news, Consumer<HostReconciler> delivery) {
        if (!underWay.add(news)) return;
        engine.ports.loop().execute(() -> {
            underWay.remove(news);
            HostReconciler reconciler = engine.hosts.reconciler(news.host());
            if (reconciler != null) delivery.accept(reconciler);
        });
    }

    @Override
    public boolean admits(String attempt, String token) {
        InstallerToken installer = tokens.get(attempt);
        return installer != null && same(installer.token(), token);
    }

    @Override
    public void log(String attempt, String text) {
        InstallerToken installer = tokens.get(attempt);
        if (installer != null) engine.ports.listener().installerOutput(installer.host(), text);
    }

    @Override
    public CompletionStage<Order> call(String attempt, String token, String source, Call call) {
        CompletableFuture<Order> answer = new CompletableFuture<>();
        engine.ports.loop().execute(() -> {
            String name = byAttempt.get(attempt);
            HostReconciler reconciler = name == null ? null : engine.hosts.reconciler(name);
            // Without its records, the daemon can't tell a stranger from an installer in the middle of a write, so the
            // caller must wait.
            if (!engine.hosts.acting()) answer.complete(new Order.Wait());
            else if (name == null && engine.discovery.visitors.hasToken(attempt, token))
                answer.complete(engine.discovery.answer(attempt, call));
            // ingot has given this write up, and takes the machine for a hung installer that may be forced off. So the
            // new system must not start.
            else if (call instanceof Call.Written && !isLatest(name, attempt) && isOverdue(attempt, token))
                answer.complete(new Order.PowerOff());
            else if (name == null || reconciler == null || !entitled(engine.store.record(name), attempt, token, call))
                answer.complete(new Order.Unknown());
            else reconciler.called(new HostSituation.Incoming(attempt, source, call), answer);
        });
        return answer;
    }

    private boolean isLatest(@Nullable String name, String attempt) {
        Attempt latest = name == null ? null : engine.store.record(name).attempt();
        return latest != null && latest.id().equals(attempt);
    }

    private boolean isOverdue(String attempt, String token) {
        InstallerToken installer = overdue.get(attempt);
        return installer != null && same(installer.token(), token);
    }

    private boolean entitled(HostRecord record, String id, String token, Call call) {
        Attempt attempt = record.attempt();
        boolean ofAttempt = attempt != null && attempt.id().equals(id);
        if (!(call instanceof Call.Booted || call instanceof Call.Node))
            return attempt != null && ofAttempt && same(installerToken(attempt), token);
        Attempt.EarlierWrite earlier = attempt == null ? null : attempt.earlier();
        if (earlier != null && earlier.attempt().equals(id)) return same(firstBootToken(id, earlier.host()), token);
        String host = attempt != null && ofAttempt
                ? attempt.host()
                : record.install() == null ? null : record.install().stampedAs();
        return host != null && same(firstBootToken(id, host), token);
    }

    private static boolean same(String token, String offered) {
        return MessageDigest.isEqual(token.getBytes(UTF_8), offered.getBytes(UTF_8));
    }
}
