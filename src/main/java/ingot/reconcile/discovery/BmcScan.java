package ingot.reconcile.discovery;

import static java.util.Objects.requireNonNull;

import ingot.bmc.Bmc;
import ingot.bmc.BmcException;
import ingot.decide.discovery.KnownMachines;
import ingot.decide.discovery.ScanRules;
import ingot.fleet.BmcAddress;
import ingot.fleet.BmcSpec;
import ingot.fleet.Discovery;
import ingot.reconcile.Futures;
import ingot.reconcile.LoopTimer;
import ingot.reconcile.Ports;
import ingot.secrets.Credentials;
import ingot.status.discovered.DiscoveredMachine;
import ingot.status.discovered.FoundBmc;
import ingot.status.report.BmcFault;
import ingot.status.report.Greeting;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Goes through the Fleet's ranges again and again, greets each address, and reads the BMCs that may get a login. */
final class BmcScan {
    /** The pause between two addresses, which keeps the ARP requests for empty ones at a rate that switches bear. */
    private static final Duration PACE = Duration.ofMillis(50);

    private static final Duration AGAIN_AFTER = Duration.ofMinutes(10);
    private static final Duration DROPPED_AFTER = Duration.ofDays(1);
    private static final int GREETINGS_AT_ONCE = 256;
    private static final int LOGINS_AT_ONCE = 32;
    private static final Credentials NO_LOGIN = new Credentials("", "");

    /** What the scan goes by. */
    record Terms(List<Discovery.BmcRange> ranges, RangeLogins logins, KnownMachines known, Duration timeout) {}

    /** A login that waits until its BMC's record has been pushed as of {@code version}. */
    private record Due(BmcSpec bmc, Greeting greeting, long version) {}

    private final Ports ports;
    private final DiscoveredStore store;
    private final LoopTimer timer;
    private final Deque<BmcSpec> ahead = new ArrayDeque<>();
    private final Map<String, Due> due = new LinkedHashMap<>();
    private final Map<String, Instant> triedAt = new HashMap<>();
    private final Map<String, Instant> silentSince = new HashMap<>();

    private @Nullable Terms terms;
    private List<Object> scanned = List.of();
    private Instant nextScan = Instant.MIN;
    private long pushed = -1;
    private int greetings;
    private int logins;

    BmcScan(Ports ports, DiscoveredStore store) {
        this.ports = ports;
        this.store = store;
        this.timer = new LoopTimer(ports.loop(), this::greetNext);
    }

    void takeOver() {
        store.machines().values().stream()
                .filter(machine -> machine.bmc() != null && ScanRules.mayHaveTried(machine.bmc()))
                .forEach(machine -> triedAt.put(
                        requireNonNull(machine.bmcAddress()).endpoint(),
                        ports.loop().now()));
    }

    /** Goes on under these terms, or stands still if they are null. */
    void follow(@Nullable Terms next, long pushedVersion) {
        terms = next;
        pushed = pushedVersion;
        if (next == null) {
            timer.set(null);
            return;
        }
        List<Object> wanted = List.of(next.ranges(), next.logins());
        if (!wanted.equals(scanned)) {
            scanned = wanted;
            ahead.clear();
            due.clear();
            nextScan = Instant.MIN;
        }
        Instant now = ports.loop().now();
        timer.by(ahead.isEmpty() && nextScan.isAfter(now) ? nextScan : now.plus(PACE));
        logIn();
    }

    /** Changes the terms of a scan that is going on. A password that is now a Host's must not wait for the next push. */
    void change(@Nullable Terms next) {
        if (terms != null) follow(next, pushed);
    }

    private void greetNext() {
        Terms current = requireNonNull(terms);
        Instant now = ports.loop().now();
        if (ahead.isEmpty() && !now.isBefore(nextScan)) begin(current, now);
        BmcSpec bmc = greetings < GREETINGS_AT_ONCE ? ahead.poll() : null;
        if (bmc != null) nextScan = now.plus(AGAIN_AFTER);
        if (bmc != null && isUnknown(bmc.address(), current)) {
            List<Object> asked = scanned;
            greetings++;
            call(bmc, NO_LOGIN, current, Bmc::greet, (greeting, error) -> {
                greetings--;
                if (terms == null || !asked.equals(scanned) || !isUnknown(bmc.address(), terms)) return;
                if (error == null) greeted(bmc, greeting, terms);
                else missed(bmc.address());
            });
        }
        timer.set(ahead.isEmpty() ? nextScan : now.plus(PACE));
    }

    private void begin(Terms current, Instant now) {
        current.ranges()
                .forEach(range -> range.range().addresses().map(range::at).forEach(ahead::add));
        nextScan = now.plus(AGAIN_AFTER);
        Instant longAgo = now.minus(DROPPED_AFTER);
        triedAt.values().removeIf(longAgo::isAfter);
        silentSince.values().removeIf(longAgo.minus(DROPPED_AFTER)::isAfter);
    }

    private boolean isUnknown(BmcAddress address, Terms current) {
        return !current.known().hasBmc(address);
    }

    private <T> void call(
            BmcSpec bmc,
            Credentials login,
            Terms current,
            Function<Bmc, CompletionStage<T>> request,
            BiConsumer<T, @Nullable Throwable> then) {
        Bmc driver = ports.drivers().open(bmc, login, current.timeout());
        Futures.onLoop(ports.loop(), request.apply(driver), (answer, error) -> {
            driver.close();
            then.accept(answer, error);
        });
    }

    /** Returns the id of the record that has this address as its first, or null if none has. */
    private @Nullable String ownerOf(BmcAddress address) {
        String id = store.idOf(address);
        return id != null && address.equals(machine(id).bmcAddress()) ? id : null;
    }

    private DiscoveredMachine machine(String id) {
        return requireNonNull(store.machines().get(id));
    }

    private void greeted(BmcSpec bmc, Greeting greeting, Terms current) {
        BmcAddress address = bmc.address();
        String id = ownerOf(address);
        silentSince.remove(address.endpoint());
        // The BMC is on record under another address, or with another protocol.
        if (id == null && store.idOf(address) != null) return;
        ScanRules.Offer offer = current.logins().offer(bmc, ports.signer());
        DiscoveredMachine machine = ScanRules.greeted(id == null ? null : machine(id), address, greeting, offer);
        if (id == null) machine = putAsOne(store.freeId(ScanRules.idOf(address)), machine);
        else store.put(id, machine);
        FoundBmc found = requireNonNull(machine.bmc());
        if (ScanRules.wantsLogin(
                found,
                greeting,
                offer,
                triedAt.get(address.endpoint()),
                ports.loop().now())) due.put(address.endpoint(), new Due(bmc, greeting, store.version()));
        logIn();
    }

    private void missed(BmcAddress address) {
        String id = store.idOf(address);
        if (id == null) return;
        DiscoveredMachine machine = machine(id);
        FoundBmc bmc = requireNonNull(machine.bmc());
        Instant now = ports.loop().now();
        Instant since = silentSince.computeIfAbsent(address.endpoint(), key -> now);
        if (ownerOf(address) != null) {
            if (now.isAfter(since.plus(DROPPED_AFTER))) store.put(id, ScanRules.withoutBmc(machine));
        } else if (now.isAfter(since)) {
            // Another machine may get a further address that has missed two scans, and must then be found.
            store.put(
                    id,
                    machine.with(bmc.alsoAt(
                            bmc.otherAddresses().stream().filter(other -> !other.equals(address.written())))));
        }
    }

    /** Stores the machine, together with whatever other records say of it, and drops those. */
    private DiscoveredMachine putAsOne(String id, DiscoveredMachine found) {
        DiscoveredMachine whole = found;
        for (var other : new TreeMap<>(store.machines()).entrySet()) {
            if (other.getKey().equals(id) || !ScanRules.repeats(found, other.getValue())) continue;
            whole = ScanRules.absorb(whole, other.getValue());
            store.put(other.getKey(), null);
        }
        store.put(id, whole);
        return whole;
    }

    private void logIn() {
        for (Iterator<Due> waiting = due.values().iterator(); waiting.hasNext(); ) {
            Terms current = terms;
            if (current == null || logins == LOGINS_AT_ONCE) return;
            Due next = waiting.next();
            if (next.version() > pushed) continue;
            waiting.remove();
            if (ownerOf(next.bmc().address()) != null && isUnknown(next.bmc().address(), current)) read(next, current);
        }
    }

    private void read(Due login, Terms current) {
        BmcSpec bmc = login.bmc();
        String endpoint = bmc.address().endpoint();
        ScanRules.Offer offer = current.logins().offer(bmc, ports.signer());
        // The password goes only to the BMC that has shown itself, even if the range trusts any certificate.
        String certificate = login.greeting().certificate();
        var pinned = certificate == null
                ? bmc
                : new BmcSpec(
                        bmc.address(),
                        bmc.credentials(),
                        new BmcSpec.Trust.Fingerprint(certificate),
                        null,
                        bmc.tuning());
        triedAt.put(endpoint, ports.loop().now());
        logins++;
        call(
                pinned,
                requireNonNull(current.logins().byName().get(bmc.credentials())),
                current,
                Bmc::inventoryWithOneLogin,
                (shown, error) -> {
                    logins--;
                    String id = ownerOf(bmc.address());
                    if (id != null && error == null) putAsOne(id, ScanRules.read(machine(id), shown.hardware()));
                    else if (id != null && error != null) {
                        BmcFault fault = BmcException.faultOf(error);
                        store.put(id, ScanRules.failed(machine(id), offer, fault));
                        // The record now rules this login out, and a corrected one need not wait.
                        if (fault.kind() == BmcFault.Kind.LOGIN_REFUSED) triedAt.remove(endpoint);
                    }
                    logIn();
                });
    }
}
