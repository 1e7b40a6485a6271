package ingot.reconcile.discovery;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.boot.BootHost;
import ingot.boot.UnknownPort;
import ingot.decide.discovery.InspectionRules;
import ingot.fleet.BootFallback;
import ingot.fleet.Mac;
import ingot.reconcile.Ports;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps track of the unknown machines that are being given the installer for an inspection. Any thread may call these
 * methods.
 */
public final class Visitors {
    private static final int MOST_AT_ONCE = 256;
    private static final int MOST_REMEMBERED = 8192;
    /** An installer keeps its address for this long after its last order, and may repeat its call meanwhile. */
    private static final Duration LEAVING = Duration.ofMinutes(1);

    /** Anyone can make up ports, and must not be able to fill the log. */
    private static final int MOST_TROUBLES = 64;

    private record Visit(BootHost host, Instant until, boolean reported) {}

    private final Ports ports;
    private final Map<Mac, Visit> visits = new LinkedHashMap<>();
    /** The ports that have had their one chance. A machine whose inspection hangs boots its own disk the next time. */
    private final Set<Mac> served = new LinkedHashSet<>();

    private final Set<String> troubles = new LinkedHashSet<>();

    private @Nullable InspectionRules rules;
    private Duration patience = Duration.ZERO;

    Visitors(Ports ports) {
        this.ports = ports;
    }

    /** Welcomes machines by these rules, or none if they are null. Each has {@code allowed} to report. */
    synchronized void follow(@Nullable InspectionRules next, Duration allowed) {
        rules = next;
        patience = allowed;
        dropExpired();
    }

    synchronized void forgetAll() {
        visits.clear();
        served.clear();
        troubles.clear();
    }

    public synchronized void introduce(UnknownPort port) {
        Mac mac = port.mac();
        Instant now = ports.loop().now();
        dropExpired();
        if (rules == null
                || served.contains(mac)
                || visits.size() >= MOST_AT_ONCE
                || mac.equals(Mac.UNKNOWN)
                || mac.isMulticast()
                || !rules.welcomes(mac, port.uuid(), port.platform().architecture)) return;
        Set<String> leased = visits.values().stream()
                .flatMap(visit -> Stream.ofNullable(visit.host().address()))
                .collect(Collectors.toSet());
        InspectionRules.Lease lease = rules.leases() ? rules.lease(port.from(), leased) : null;
        if (rules.leases() && lease == null) {
            note("A machine in the network of " + port.from()
                    + " was not inspected, because no pool there had a free address.");
            return;
        }
        String id = HexFormat.of().formatHex(mac.bytes());
        var host = new BootHost(
                "unknown-" + id,
                mac,
                lease == null ? null : lease.address(),
                lease == null ? null : lease.network(),
                new BootHost.InstallerOffer(
                        id, token(id), lease != null, rules.signed(), List.of(BootHost.INSPECT_ONLY)),
                BootFallback.NONE,
                port.platform().architecture);
        visits.put(mac, new Visit(host, now.plus(patience), false));
        remember(mac);
    }

    private void remember(Mac mac) {
        served.add(mac);
        if (served.size() > MOST_REMEMBERED) served.remove(served.iterator().next());
    }

    /** Returns the machine that is to boot the installer through this port, or null if there is none. */
    public synchronized @Nullable BootHost byMac(Mac mac) {
        Visit visit = visits.get(mac);
        return visit == null || visit.reported() || ports.loop().now().isAfter(visit.until()) ? null : visit.host();
    }

    /** Whether the token is that of an inspection. No attempt of a host takes such a token. */
    public boolean hasToken(String id, String token) {
        return MessageDigest.isEqual(token(id).getBytes(UTF_8), token.getBytes(UTF_8));
    }

    private String token(String id) {
        return ports.signer().sign("inspection", id);
    }

    synchronized void reported(BootHost host, List<String> macs) {
        macs.forEach(mac -> remember(new Mac(mac)));
        visits.put(host.mac(), new Visit(host, ports.loop().now().plus(LEAVING), true));
    }

    private void dropExpired() {
        Instant now = ports.loop().now();
        for (Visit visit : List.copyOf(visits.values())) {
            if (!now.isAfter(visit.until())) continue;
            visits.remove(visit.host().mac());
            if (!visit.reported())
                note(visit.host().mac() + " was offered the installer, and did not report. Its console may say why."
                        + " To offer it again, switch networkBoot off and on, or restart the daemon.");
        }
    }

    private void note(String trouble) {
        if (troubles.size() < MOST_TROUBLES && troubles.add(trouble))
            ports.loop().execute(() -> ports.listener().notice(trouble));
    }
}
