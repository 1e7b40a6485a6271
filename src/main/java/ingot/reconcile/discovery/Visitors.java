package ingot.reconcile.discovery;

import ingot.fleet.BootFallback;
import ingot.boot.BootHost;
import java.util.stream.Collectors;
import java.time.Duration;
import java.util.HexFormat;
import ingot.decide.discovery.InspectionRules;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import ingot.fleet.Mac;
import java.util.Map;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;
import ingot.reconcile.Ports;
import java.util.Set;
import java.util.stream.Stream;
import ingot.boot.UnknownPort;
import static java.nio.charset.StandardCharsets.UTF_8;
/**
 * Keeps track of the unknown machines that are being given the installer for an inspection. Any thread may call these
 * methods.
 */
public final class Visitors {
    private static final int MOST_AT_ONCE = 256;
    private static final int MOST_REMEMBERED = 8192;
    /** An installer keeps its address for this long after its last order, and may repeat its call meanwhile. */
    private static final Duration LEAVING = Duration.ofMinutes(1);

    /**
     * One machine's inspection.
     *
     * @param recordedAs the store's version that has the machine; null until it has reported, and if it is not recorded
     */
    record Visit(BootHost host, Instant until, boolean reported, @Nullable Long recordedAs) {}

    private final Ports ports;
    private final Map<Mac, Visit> visits = new LinkedHashMap<>();
    /** The ports that have had their one chance. A machine whose inspection hangs boots its own disk the next time. */
    private final Set<Mac> served = new LinkedHashSet<>();

    private @Nullable InspectionRules rules;
    private Duration patience = Duration.ZERO;

    Visitors(Ports ports) {
        this.ports = ports;
    }

    /** Welcomes machines by these rules, or none if they are null. Each has {@code allowed} to report. */
    synchronized void follow(@Nullable InspectionRules next, Duration allowed) {
        rules = next;
        patience = allowed;
    }

    synchronized void forgetAll() {
        visits.clear();
        served.clear();
    }

    public synchronized void introduce(UnknownPort port) {
        Mac mac = port.mac();
        Instant now = ports.loop().now();
        visits.values().removeIf(visit -> now.isAfter(visit.until()));
        if (rules == null
                || served.contains(mac)
                || visits.size() >= MOST_AT_ONCE
                || mac.equals(Mac.UNKNOWN)
                || !rules.welcomes(mac, port.uuid(), port.platform().architecture)) return;
        Set<String> leased = visits.values().stream()
                .flatMap(visit -> Stream.ofNullable(visit.host().address()))
                .collect(Collectors.toSet());
        InspectionRules.Lease lease = rules.leases() ? rules.lease(port.from(), leased) : null;
        if (rules.leases() && lease == null) return;
        String id = HexFormat.of().formatHex(mac.bytes());
        var host = new BootHost(
                "unknown-" + id,
                mac,
                lease == null ? null : lease.address(),
                lease == null ? null : lease.network(),
                new BootHost.InstallerOffer(id, token(id), lease != null, rules.signed(), List.of(BootHost.INSPECT_ONLY)),
                BootFallback.NONE,
                port.platform().architecture);
        visits.put(mac, new Visit(host, now.plus(patience), false, null));
        remember(mac);
    }

    private void remember(Mac mac) {
        served.add(mac);
        if (served.size() > MOST_REMEMBERED) served.remove(served.iterator().next());
    }

    /** Returns the machine that is to boot the installer through this port, or null if there is none. */
    public synchronized @Nullable BootHost byMac(Mac mac) {
        Visit visit = visit(mac);
        return visit == null || visit.reported() ? null : visit.host();
    }

    /** Whether the token is that of an inspection. No attempt of a host takes such a token. */
    public boolean hasToken(String id, String token) {
        return MessageDigest.isEqual(token(id).getBytes(UTF_8), token.getBytes(UTF_8));
    }

    private String token(String id) {
        return ports.signer().sign("inspection", id);
    }

    synchronized @Nullable Visit visit(Mac mac) {
        Visit visit = visits.get(mac);
        return visit == null || ports.loop().now().isAfter(visit.until()) ? null : visit;
    }

    synchronized Visit reported(Visit visit, List<String> macs, @Nullable Long recordedAs) {
        macs.forEach(mac -> remember(new Mac(mac)));
        var next = new Visit(visit.host(), visit.until(), true, recordedAs);
        visits.put(visit.host().mac(), next);
        return next;
    }

    synchronized void leaves(Visit visit) {
        visits.put(visit.host().mac(), new Visit(visit.host(), ports.loop().now().plus(LEAVING), true, visit.recordedAs()));
    }
}
