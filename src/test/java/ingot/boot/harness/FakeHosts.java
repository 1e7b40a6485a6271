package ingot.boot.harness;

import ingot.boot.BootHost;
import ingot.boot.BootHosts;
import ingot.boot.BootIso;
import ingot.boot.BootSettings;
import ingot.boot.Order;
import ingot.boot.Traffic;
import ingot.fleet.Architecture;
import ingot.fleet.BmcAddress;
import ingot.fleet.BmcSpec;
import ingot.fleet.BmcTuning;
import ingot.fleet.BootFallback;
import ingot.fleet.BootMode;
import ingot.fleet.HardwareSpec;
import ingot.fleet.Host;
import ingot.fleet.Mac;
import ingot.fleet.Network;
import ingot.fleet.Profile;
import ingot.fleet.RootDisk;
import ingot.fleet.SecretValues;
import ingot.fleet.SourceLocation;
import ingot.fleet.TemplateValues;
import ingot.status.host.DiskMark;
import ingot.status.host.Stamp;
import ingot.status.report.BootEvent;
import ingot.status.report.Call;
import ingot.status.report.Disk;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for the daemon behind the boot service. The test declares the hosts and the orders, and the fake records
 * what it is told.
 */
public final class FakeHosts implements BootHosts {
    public static final Network NETWORK =
            new Network("192.0.2.0/24", "192.0.2.1", List.of("192.0.2.2", "192.0.2.3"), "example.com");
    public static final BootSettings.Advertised HTTP = new BootSettings.Advertised("192.0.2.9", 8081);
    public static final Mac MAC = new Mac("52:54:00:00:00:01");
    public static final String ATTEMPT = "a1";
    public static final String TOKEN = "70ce";
    public static final BootHost.InstallerOffer INSTALLER =
            new BootHost.InstallerOffer(ATTEMPT, TOKEN, false, false, List.of());
    public static final String ISO_KEY = "150c";
    public static final String FIRST_BOOT_TOKEN = "f1b0";
    public static final DiskMark MARK = new DiskMark("f1ee7", "node-01");

    public final List<String> events = new CopyOnWriteArrayList<>();
    public final Map<Traffic, Long> traffic = new ConcurrentHashMap<>();
    public final List<Call> calls = new CopyOnWriteArrayList<>();
    public final List<String> logs = new CopyOnWriteArrayList<>();
    /** Chooses the order, given the attempt and the call. */
    public volatile BiFunction<String, Call, Order> orders = (attempt, call) -> new Order.Wait();

    public final Map<Mac, BmcSpec.Lease> bmcLeases = new ConcurrentHashMap<>();

    public volatile boolean admitting = true;
    public volatile @Nullable BootIso iso;
    public volatile boolean answering = true;

    private final Map<Mac, BootHost> hosts = new ConcurrentHashMap<>();

    @Override
    public boolean answering() {
        return answering;
    }

    public FakeHosts declare(BootHost host) {
        hosts.put(host.mac(), host);
        return this;
    }

    public FakeHosts declare(boolean offerInstaller) {
        return declare("192.0.2.101", NETWORK, offerInstaller ? INSTALLER : null);
    }

    /** Declares node-01, with {@link #MAC} and no boot fallback. */
    public FakeHosts declare(
            @Nullable String address, @Nullable Network network, BootHost.@Nullable InstallerOffer installer) {
        return declare(
                new BootHost("node-01", MAC, address, network, installer, BootFallback.NONE, Architecture.X86_64));
    }

    @Override
    public void count(Traffic what, long amount) {
        traffic.merge(what, amount, Long::sum);
    }

    public static Host host(String name, Mac mac, @Nullable Network network) {
        var bmc = new BmcSpec(
                new BmcAddress(BmcAddress.Protocol.IPMI, "192.0.2.11", 623, ""),
                "bmc",
                new BmcSpec.Trust.SystemStore(),
                null,
                BmcTuning.NONE);
        return new Host(
                name,
                new SourceLocation("hosts.yaml", 1),
                null,
                bmc,
                mac,
                BootMode.UEFI,
                "192.0.2.101",
                network,
                Host.PowerWish.ON,
                "debian",
                RootDisk.ANY,
                null,
                false,
                0,
                0,
                Host.State.ACTIVE,
                Host.Erase.ROOT,
                null,
                null,
                true,
                List.of(),
                BootFallback.NONE,
                HardwareSpec.NONE,
                Architecture.X86_64,
                List.of(),
                TemplateValues.NONE);
    }

    public static Order.Write write(Host host, String attempt, Profile.Image image, @Nullable String userData) {
        var profile = new Profile(
                "debian",
                new SourceLocation("profile.yaml", 1),
                image,
                List.of("ssh-ed25519 AAAA \"zoë\": #1"),
                userData,
                Profile.OnChange.HOLD,
                1,
                null,
                new TreeMap<>());
        return write(host, profile, attempt, SecretValues.NONE);
    }

    public static Order.Write write(Host host, Profile profile, String attempt, SecretValues secrets) {
        var disk = new Disk("/dev/sda", 1 << 30, null, null, null, null, false, false, null, Disk.Details.NONE);
        return new Order.Write(
                disk,
                null,
                host,
                profile,
                new Stamp(host.name(), 0, profile.image().checksum(), attempt, null, null),
                FIRST_BOOT_TOKEN,
                secrets,
                MARK,
                List.of());
    }

    @Override
    public @Nullable BootHost byMac(Mac mac) {
        return hosts.get(mac);
    }

    @Override
    public BmcSpec.@Nullable Lease bmcLease(Mac mac) {
        return bmcLeases.get(mac);
    }

    @Override
    public void saw(Mac mac, BootEvent event) {
        events.add(mac + " " + event);
    }

    @Override
    public @Nullable BootIso iso(String attempt, String key) {
        return attempt.equals(ATTEMPT) && key.equals(ISO_KEY) ? iso : null;
    }

    @Override
    public void sawIso(String attempt, BootEvent event) {
        events.add(attempt + " " + event);
    }

    @Override
    public boolean admits(String attempt, String token) {
        return admitting && token.equals(TOKEN);
    }

    @Override
    public CompletionStage<Order> call(String attempt, String token, String source, Call call) {
        if (!token.equals(call instanceof Call.Booted || call instanceof Call.Node ? FIRST_BOOT_TOKEN : TOKEN))
            return CompletableFuture.completedFuture(new Order.Unknown());
        calls.add(call);
        return CompletableFuture.completedFuture(orders.apply(attempt, call));
    }

    @Override
    public void log(String attempt, String text) {
        logs.add(text);
    }
}
