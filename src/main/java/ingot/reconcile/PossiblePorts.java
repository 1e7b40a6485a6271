package ingot.reconcile;

import ingot.boot.BootHost;
import ingot.boot.UnknownPort;
import ingot.decide.identity.MachineIdentity;
import ingot.fleet.Mac;
import ingot.status.host.Hardware;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Knows the ports of the hosts that are being offered the installer and declare no {@code bootMac}. Any thread may call
 * these methods. A port here only gets a boot: the installer's report must still show the machine's identity.
 */
final class PossiblePorts {
    /** Anyone can send a UUID, so each host remembers only the latest few ports that did. */
    private static final int MOST_BY_UUID = 16;

    private record Offer(BootHost host, Hardware shown, Deque<Mac> byUuid) {}

    private final Map<String, Offer> offers = new TreeMap<>();

    synchronized void offer(BootHost host, Hardware shown) {
        Offer old = offers.get(host.name());
        boolean same = old != null && Objects.equals(old.host().installer(), host.installer());
        offers.put(host.name(), new Offer(host, shown, old != null && same ? old.byUuid() : new ArrayDeque<>()));
    }

    synchronized void withdraw(String name) {
        offers.remove(name);
    }

    synchronized void introduce(UnknownPort port) {
        for (Offer offer : offers.values()) {
            if (!MachineIdentity.sameUuid(offer.shown().uuid(), port.uuid())) continue;
            if (offer.byUuid().size() == MOST_BY_UUID) offer.byUuid().removeFirst();
            offer.byUuid().add(port.mac());
            return;
        }
    }

    synchronized @Nullable BootHost byMac(Mac mac) {
        for (Offer offer : offers.values()) {
            if (offer.shown().macs().contains(mac.text()) || offer.byUuid().contains(mac))
                return offer.host().on(mac);
        }
        return null;
    }
}
