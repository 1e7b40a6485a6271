package ingot.decide.discovery;

import static java.util.Objects.requireNonNull;

import ingot.decide.bmc.BmcPolling;
import ingot.decide.identity.MachineIdentity;
import ingot.fleet.BmcAddress;
import ingot.fleet.Discovery;
import ingot.fleet.syntax.UrlFormats;
import ingot.status.Text;
import ingot.status.discovered.DiscoveredMachine;
import ingot.status.discovered.FoundBmc;
import ingot.status.discovered.FoundBmc.Login;
import ingot.status.host.Hardware;
import ingot.status.report.BmcFault;
import ingot.status.report.Greeting;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides whether a BMC that answers in a range gets a login, and what its answers make of its record. */
public final class ScanRules {
    private static final Duration READ_AGAIN_AFTER = Duration.ofDays(1);

    /**
     * The login that a range has for one BMC.
     *
     * @param digest a keyed digest of the login; empty if there is none
     * @param obstacle why the BMC must get no login; null if it may get this one
     */
    public record Offer(String digest, @Nullable String obstacle) {}

    private ScanRules() {}

    /** Returns the id of a machine that is first found at this address. Nothing that the BMC says goes into it. */
    public static String idOf(BmcAddress address) {
        return address.endpoint().replaceAll("[. ]", "-");
    }

    /** Returns the record once the BMC has shown itself. {@code known} is null for a BMC that has none yet. */
    public static DiscoveredMachine greeted(
            @Nullable DiscoveredMachine known, BmcAddress address, Greeting greeting, Offer offer) {
        DiscoveredMachine machine = known != null ? known : new DiscoveredMachine(Hardware.UNKNOWN, null, null);
        FoundBmc was = machine.bmc() != null
                ? machine.bmc()
                : new FoundBmc(address.written(), greeting.certificate(), Login.PENDING, null, null, List.of());
        boolean sameCertificate = Objects.equals(was.certificate(), greeting.certificate());
        if (sameCertificate && was.login().worked()) return machine;
        FoundBmc bmc = was.showing(greeting.certificate());
        if (!greeting.trusted()) return machine.with(bmc.with(Login.UNTRUSTED, null));
        if (offer.obstacle() != null) return machine.with(bmc.with(Login.WITHHELD, offer.obstacle()));
        if (offer.digest().equals(bmc.refusedLogin())) return machine.with(bmc.with(Login.REFUSED, null));
        return machine.with(bmc.login() == Login.FAILED ? bmc : bmc.with(Login.PENDING, null));
    }

    /**
     * Whether to log in now. A login whose outcome is unknown may have been refused, so the next one waits until no
     * BMC would count it towards a lock. {@code triedAt} is null if no such login may have been made.
     */
    public static boolean wantsLogin(
            FoundBmc bmc, Greeting greeting, Offer offer, @Nullable Instant triedAt, Instant now) {
        if (!greeting.trusted() || offer.obstacle() != null || offer.digest().equals(bmc.refusedLogin())) return false;
        return triedAt == null
                || !now.isBefore(triedAt.plus(bmc.login().worked() ? READ_AGAIN_AFTER : BmcPolling.LOGIN_PAUSE));
    }

    /** Whether an earlier daemon may have logged in to the BMC just now. */
    public static boolean mayHaveTried(FoundBmc bmc) {
        return bmc.login() != Login.REFUSED && bmc.login() != Login.UNTRUSTED && bmc.login() != Login.WITHHELD;
    }

    public static DiscoveredMachine failed(DiscoveredMachine machine, Offer offer, BmcFault fault) {
        FoundBmc bmc = requireNonNull(machine.bmc());
        if (fault.kind() == BmcFault.Kind.LOGIN_REFUSED) return machine.with(bmc.refusing(offer.digest()));
        if (fault.kind() == BmcFault.Kind.PASSWORD_EXPIRED) return machine.with(bmc.with(Login.EXPIRED, null));
        return bmc.login().worked() ? machine : machine.with(bmc.with(Login.FAILED, Text.plain(fault.detail())));
    }

    public static DiscoveredMachine read(DiscoveredMachine machine, Hardware shown) {
        FoundBmc bmc = requireNonNull(machine.bmc()).with(Login.ACCEPTED, null);
        boolean otherSerial = SameMachine.otherSerial(shown, machine.hardware());
        boolean otherUuid =
                MachineIdentity.otherUuid(shown.uuid(), machine.hardware().uuid());
        // An installer and a BMC may disagree on one of the two, although they look at the same machine.
        boolean replaced = machine.networkBoot() == null
                ? otherSerial || otherUuid
                : !SameMachine.fitsItsBmc(machine.hardware(), shown);
        return replaced
                ? new DiscoveredMachine(SameMachine.joined(shown, Hardware.UNKNOWN), bmc.alsoAt(Stream.empty()), null)
                : new DiscoveredMachine(SameMachine.joined(shown, machine.hardware()), bmc, machine.networkBoot());
    }

    /** Whether the other record is of the same machine as this one, whose BMC has answered. */
    public static boolean repeats(DiscoveredMachine found, DiscoveredMachine other) {
        if (other.bmc() != null) return SameMachine.byBmcs(found.hardware(), other.hardware());
        BmcAddress inside = other.bmcAddress();
        return SameMachine.byInspection(other.hardware(), found.hardware())
                || (inside != null
                        && inside.host()
                                .equals(requireNonNull(found.bmcAddress()).host())
                        && SameMachine.fitsItsBmc(other.hardware(), found.hardware()));
    }

    /** Returns one record for both. What the first one's BMC has shown comes before anything in the second. */
    public static DiscoveredMachine absorb(DiscoveredMachine found, DiscoveredMachine other) {
        FoundBmc bmc = requireNonNull(found.bmc());
        return new DiscoveredMachine(
                SameMachine.joined(found.hardware(), other.hardware()),
                other.bmc() == null
                        ? bmc
                        : bmc.alsoAt(Stream.concat(
                                bmc.otherAddresses().stream(), other.bmc().addresses())),
                found.networkBoot() != null ? found.networkBoot() : other.networkBoot());
    }

    /** Returns what remains of the record under these settings, or null if nothing does. */
    public static @Nullable DiscoveredMachine kept(
            DiscoveredMachine machine, Discovery discovery, KnownMachines known) {
        if (machine.bmc() == null ? known.has(machine) : known.hasBmc(requireNonNull(machine.bmcAddress())))
            return null;
        if (discovery.frozen()) return machine;
        FoundBmc bmc = machine.bmc();
        if (bmc != null && discovery.rangeOf(UrlFormats.bmc(bmc.address())) != null) return machine;
        return discovery.networkBoot() && !known.has(machine) ? withoutBmc(machine) : null;
    }

    public static @Nullable DiscoveredMachine withoutBmc(DiscoveredMachine machine) {
        return machine.networkBoot() == null ? null : machine.with(null);
    }
}
