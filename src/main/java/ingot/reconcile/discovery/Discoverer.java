package ingot.reconcile.discovery;

import static java.util.Objects.requireNonNull;

import ingot.boot.BootHost;
import ingot.boot.Order;
import ingot.decide.DaemonState;
import ingot.decide.bmc.BmcPolling;
import ingot.decide.discovery.AddressPools;
import ingot.decide.discovery.InspectionRules;
import ingot.decide.discovery.KnownMachines;
import ingot.decide.discovery.ScanRules;
import ingot.fleet.DesiredState;
import ingot.fleet.Discovery;
import ingot.fleet.Mac;
import ingot.fleet.Policy;
import ingot.fleet.source.SourceFile;
import ingot.reconcile.Ports;
import ingot.reconcile.secrets.SecretCache;
import ingot.status.discovered.DiscoveredMachine;
import ingot.status.file.DiscoveredFiles;
import ingot.status.file.RecordSignature;
import ingot.status.host.HostRecord;
import ingot.status.report.BootSetup;
import ingot.status.report.Call;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs discovery between the cycles with Git: the scan of the ranges, and the inspection of machines that netboot. */
public final class Discoverer {
    private static final String FROZEN =
            "Discovery waits until the repository has no invalid host and no broken file. ingot validate lists them.";

    public final Visitors visitors;

    private final Ports ports;
    private final SecretCache secrets;
    private final DaemonState.Dhcp dhcp;
    private final DiscoveredStore store;
    private final BmcNames names;
    private final BmcScan scan;

    private Discovery discovery = Discovery.NONE;
    private Policy policy = Policy.DEFAULT;
    private @Nullable KnownMachines known;
    /** The terms are made when they are needed, because a push reads the Secrets anew. */
    private Supplier<BmcScan.@Nullable Terms> terms = () -> null;

    private @Nullable InspectionRules inspections;
    private List<String> obstacles = List.of();
    private boolean loaded;
    private boolean closed;
    private long pushed = -1;

    /** {@code onChange} asks for a cycle with Git. */
    public Discoverer(
            Ports ports, SecretCache secrets, RecordSignature signature, DaemonState.Dhcp dhcp, Runnable onChange) {
        this.ports = ports;
        this.secrets = secrets;
        this.dhcp = dhcp;
        this.store = new DiscoveredStore(signature, ports.listener(), onChange);
        this.names = new BmcNames(ports, onChange);
        this.scan = new BmcScan(ports, store);
        this.visitors = new Visitors(ports);
    }

    /** Takes on a revision that this daemon owns. {@code lastWritten} has the files of the last status commit. */
    public void follow(
            DesiredState desired,
            Map<String, HostRecord> records,
            SortedMap<String, SourceFile> lastWritten,
            BootSetup boot) {
        if (!loaded) {
            store.load(lastWritten);
            scan.takeOver();
            loaded = true;
        }
        if (discovery.on() != desired.discovery().on()) store.changed();
        discovery = desired.discovery();
        policy = desired.policy();
        terms = () -> null;
        inspections = null;
        if (!discovery.networkBoot() && !discovery.frozen()) visitors.forgetAll();
        names.follow(discovery.on() ? KnownMachines.bmcNames(desired, records) : Set.of());
        if (discovery.on() || !store.machines().isEmpty()) review(desired, records, boot);
        else show(List.of());
        scan.change(terms.get());
    }

    private void review(DesiredState desired, Map<String, HostRecord> records, BootSetup boot) {
        var machines = new KnownMachines(desired, records, names.addresses());
        known = machines;
        new TreeMap<>(store.machines())
                .forEach((id, machine) -> keep(id, ScanRules.kept(machine, discovery, machines), machines));
        if (discovery.frozen()) {
            show(List.of(FROZEN));
            return;
        }
        if (!discovery.bmcs().isEmpty() && names.complete())
            terms = () -> new BmcScan.Terms(
                    discovery.bmcs(),
                    RangeLogins.of(desired, records, secrets, ports.signer()),
                    machines,
                    BmcPolling.requestTimeout(policy));
        if (discovery.networkBoot())
            inspections = new InspectionRules(
                    discovery,
                    machines,
                    new AddressPools(desired, records),
                    store.machines().values(),
                    boot,
                    dhcp);
        show(Stream.ofNullable(inspections == null ? null : inspections.obstacle())
                .toList());
    }

    private void keep(String id, @Nullable DiscoveredMachine machine, KnownMachines machines) {
        boolean apart = id.startsWith(DiscoveredFiles.DECLARED);
        if (machine == null || apart == machines.has(machine)) {
            store.put(id, machine);
            return;
        }
        store.put(id, null);
        store.put(
                store.freeId(apart ? id.substring(DiscoveredFiles.DECLARED.length()) : DiscoveredFiles.DECLARED + id),
                machine);
    }

    private void show(List<String> next) {
        if (next.equals(obstacles)) return;
        obstacles = next;
        next.forEach(ports.listener()::notice);
        store.changed();
    }

    /** Returns a number that rises with every change of {@link #files}. */
    public long version() {
        return store.version();
    }

    /** Returns the text of each file that belongs in the repository, by path. */
    public Map<String, String> files() {
        Map<String, String> files = store.texts();
        if (discovery.on() || !files.isEmpty())
            files.put(DiscoveredFiles.PAGE, DiscoveredFiles.page(store.machines(), obstacles));
        return files;
    }

    /** Goes on, now that the repository has the files as of that {@link #version}. */
    public void pushed(long version) {
        if (closed) return;
        pushed = version;
        scan.follow(terms.get(), version);
        visitors.follow(inspections, policy.timeouts().networkBoot());
    }

    /** Looks for nothing more until the next cycle with Git has succeeded. */
    public void pause() {
        scan.follow(null, pushed);
        visitors.follow(null, Duration.ZERO);
    }

    public void close() {
        closed = true;
        pause();
    }

    /**
     * Answers a call with an inspection's token. The only order is to reboot: even a machine with empty disks may have a
     * system, on an SD card or across the network.
     */
    public Order answer(String id, Call call) {
        BootHost visitor = visitors.byMac(Mac.parse(id).orElseThrow());
        if (visitor != null && call instanceof Call.Report report) {
            DiscoveredMachine machine = InspectionRules.inspected(visitor.mac(), visitor.architecture(), report);
            record(visitor.mac(), machine);
            visitors.reported(visitor, machine.hardware().macs());
        }
        return new Order.Reboot();
    }

    private void record(Mac port, DiscoveredMachine machine) {
        if (requireNonNull(known).has(machine)) return;
        for (var other : store.machines().entrySet()) {
            if (!InspectionRules.repeats(machine, other.getValue())) continue;
            // Only the first report counts, so that no stranger can cause commit after commit.
            if (other.getValue().networkBoot() == null)
                store.put(other.getKey(), ScanRules.absorb(other.getValue(), machine));
            return;
        }
        if (!InspectionRules.isFull(store.machines().values()))
            store.put(store.freeId(InspectionRules.idOf(port)), machine);
    }
}
