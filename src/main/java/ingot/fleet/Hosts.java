package ingot.fleet;

import ingot.fleet.Schema.HostSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Completes each Host from the Fleet, checks it against the other documents, and admits or freezes it. */
final class Hosts {
    final SortedMap<String, Host> valid = new TreeMap<>();
    final SortedMap<String, Problem> frozen = new TreeMap<>();

    private final Settings settings;
    private final Profiles profiles;
    private final Trusts trusts;
    private final Members members;

    Hosts(Settings settings, Profiles profiles, Trusts trusts, Members members) {
        this.settings = settings;
        this.profiles = profiles;
        this.trusts = trusts;
        this.members = members;
    }

    void read(List<Document> documents, List<YamlFile.Trace> traces) {
        Identities identities = new Identities();
        List<Values> specs = new ArrayList<>();
        for (Document document : documents) {
            Values spec = document.specOrNone();
            // The three kinds of trust exclude each other, so a host's tls replaces the default.
            if (document.spec() != null && settings.hostDefaults() != null) {
                spec = spec.over(settings.hostDefaults(), HostSpec.TLS);
            }
            specs.add(spec);
            identities.add(document, spec);
        }
        traces.forEach(identities::add);
        identities.report();
        for (int i = 0; i < documents.size(); i++) read(documents.get(i), specs.get(i));
        if (settings.failure() == null) members.warn();
    }

    boolean declares(String name) {
        return valid.containsKey(name) || frozen.containsKey(name);
    }

    private void read(Document document, Values spec) {
        Findings findings = document.findings();
        if (document.spec() != null && settings.hostDefaults() != null) checkComplete(spec, findings);
        String profile = spec.get(HostSpec.PROFILE);
        if (profile != null) profiles.checkDeclared(profile, spec.placeOf(HostSpec.PROFILE), findings);
        Needs.check(spec, findings);
        BmcSpec.Trust trust = trusts.of(spec.section(HostSpec.BMC), findings);
        Network network = settings.failure() == null ? network(spec, findings) : null;
        BmcSpec.Lease lease = settings.failure() == null ? lease(spec.section(HostSpec.BMC), findings) : null;
        if (document.spec() != null && settings.hostDefaults() != null) members.check(document, spec, network);
        List<Interface> interfaces = Interfaces.read(spec, findings);

        String name = document.name();
        if (name == null) return;
        Problem cause = findings.firstError();
        if (cause == null) cause = settings.failure();
        if (cause == null) cause = profiles.failure(profile);
        if (cause == null) cause = members.failure(spec);
        if (cause == null) {
            Host host = host(name, document.place(), spec, trust, lease, network, interfaces);
            profiles.checkUserData(host, findings);
            cause = findings.firstError();
            if (cause == null) valid.put(name, host);
        }
        if (cause != null) frozen.putIfAbsent(name, cause);
    }

    private static void checkComplete(Values spec, Findings findings) {
        Values bmc = spec.section(HostSpec.BMC);
        // The section may have come from the Fleet, but it is this host that lacks something.
        Place place = bmc.place().file().equals(spec.place().file()) ? bmc.place() : spec.place();
        if (!spec.bad(HostSpec.BMC) && !bmc.given(HostSpec.BMC_ADDRESS)) {
            findings.error(
                    place, "spec.bmc.address is missing; add it, like redfish://192.0.2.11 or ipmi://192.0.2.11");
        }
        if (!spec.bad(HostSpec.BMC) && !bmc.given(HostSpec.CREDENTIALS)) {
            findings.error(place, "spec.bmc.credentials is missing; name a Secret here or in the Fleet's hostDefaults");
        }
        RootDisks.check(spec.section(HostSpec.ROOT_DISK), findings);
        if (spec.given(HostSpec.PROFILE) && !spec.given(HostSpec.BOOT_MAC)) {
            findings.error(spec.place(), "spec.bootMac is missing, and a profile needs it; add the boot port's MAC");
        }
        BmcAddress address = bmc.get(HostSpec.BMC_ADDRESS);
        if (spec.get(HostSpec.BOOT_MODE) == BootMode.BIOS
                && address != null
                && address.bootMethod() == BmcAddress.BootMethod.UEFI_HTTP) {
            findings.error(
                    place,
                    "a redfish-uefihttp address needs UEFI, but bootMode is bios; write uefi there, or redfish:// for PXE");
        }
    }

    private @Nullable Network network(Values spec, Findings findings) {
        String address = spec.get(HostSpec.ADDRESS);
        if (address == null) return null;
        Place place = spec.placeOf(HostSpec.ADDRESS);
        try {
            Network network = settings.networks().of(address);
            if (network == null && spec.given(HostSpec.PROFILE)) {
                findings.warn(
                        place,
                        "no network is declared for " + address
                                + ", so the installed system will use DHCP; add one to a Fleet's networks");
            }
            return network;
        } catch (Refusal e) {
            findings.error(place, "the address " + address + " " + e.why);
            return null;
        }
    }

    private BmcSpec.@Nullable Lease lease(Values bmc, Findings findings) {
        Mac mac = bmc.get(HostSpec.BMC_MAC);
        BmcAddress address = bmc.get(HostSpec.BMC_ADDRESS);
        if (mac == null || address == null) return null;
        Place place = bmc.placeOf(HostSpec.BMC_ADDRESS);
        if (!Ipv4.isAddress(address.host())) {
            findings.error(
                    place,
                    "bmc.mac needs an IPv4 address in bmc.address, for DHCP to hand out; write one, or remove bmc.mac");
            return null;
        }
        try {
            Network network = settings.networks().of(address.host());
            if (network != null) return new BmcSpec.Lease(mac.text(), address.host(), network);
            findings.error(
                    place,
                    "no network is declared for the BMC's address " + address.host()
                            + ", and bmc.mac needs its mask; add one to a Fleet's networks");
        } catch (Refusal e) {
            findings.error(place, "the BMC's address " + address.host() + " " + e.why);
        }
        return null;
    }

    private Host host(
            String name,
            Place place,
            Values spec,
            BmcSpec.Trust trust,
            BmcSpec.@Nullable Lease lease,
            @Nullable Network network,
            List<Interface> interfaces) {
        Values bmc = spec.section(HostSpec.BMC);
        String profile = spec.get(HostSpec.PROFILE);
        return new Host(
                name,
                place,
                spec.get(HostSpec.RACK),
                new BmcSpec(
                        bmc.sure(HostSpec.BMC_ADDRESS),
                        bmc.sure(HostSpec.CREDENTIALS),
                        trust,
                        lease,
                        BmcTuning.of(bmc)),
                spec.get(HostSpec.BOOT_MAC),
                spec.get(HostSpec.BOOT_MODE, BootMode.UEFI),
                spec.get(HostSpec.ADDRESS),
                network,
                spec.get(HostSpec.POWER, profile == null ? Host.PowerWish.UNMANAGED : Host.PowerWish.ON),
                profile,
                RootDisks.of(spec.section(HostSpec.ROOT_DISK)),
                spec.get(HostSpec.SYSTEM_SERIAL),
                spec.get(HostSpec.TAKEOVER, false),
                spec.get(HostSpec.REINSTALL, 0),
                spec.get(HostSpec.STATE, Host.State.ACTIVE),
                spec.get(HostSpec.ERASE, Host.Erase.ROOT),
                members.of(spec),
                profiles.rolling(profile),
                spec.get(HostSpec.DRAIN, true),
                interfaces,
                spec.get(HostSpec.BOOT_FALLBACK, BootFallback.NONE),
                profiles.needs(profile, spec));
    }
}
