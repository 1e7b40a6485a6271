package ingot.fleet.kinds;

import ingot.fleet.Architecture;
import ingot.fleet.BmcAddress;
import ingot.fleet.BmcSpec;
import ingot.fleet.BootFallback;
import ingot.fleet.BootMode;
import ingot.fleet.Host;
import ingot.fleet.Interface;
import ingot.fleet.Ipv4;
import ingot.fleet.Mac;
import ingot.fleet.Network;
import ingot.fleet.Problem;
import ingot.fleet.Profile;
import ingot.fleet.SourceLocation;
import ingot.fleet.TemplateValues;
import ingot.fleet.read.Document;
import ingot.fleet.read.YamlFile;
import ingot.fleet.syntax.DocumentProblems;
import ingot.fleet.syntax.InvalidValue;
import ingot.fleet.syntax.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Fills in each Host's defaults, checks it against the other documents, and sorts it into valid or frozen. */
public final class HostReader {
    public final SortedMap<String, Host> valid = new TreeMap<>();
    public final SortedMap<String, Problem> frozen = new TreeMap<>();

    private final FleetSettings settings;
    private final ProfileReader profiles;
    private final BmcTlsReader tlsReader;
    private final MemberChecks members;

    public HostReader(FleetSettings settings, ProfileReader profiles, BmcTlsReader tlsReader, MemberChecks members) {
        this.settings = settings;
        this.profiles = profiles;
        this.tlsReader = tlsReader;
        this.members = members;
    }

    public void read(List<Document> documents, List<YamlFile.Trace> traces) {
        DuplicateHosts duplicates = new DuplicateHosts();
        List<Values> specs = new ArrayList<>();
        for (Document document : documents) {
            Values spec = document.specOrNone();
            // fingerprint, ca and insecure exclude each other, so a host's tls replaces the default as a whole.
            if (document.spec() != null && settings.hostDefaults() != null) {
                spec = spec.over(settings.hostDefaults(), HostFields.TLS);
            }
            specs.add(spec);
            duplicates.add(document, spec);
        }
        traces.forEach(duplicates::add);
        duplicates.report();
        for (int i = 0; i < documents.size(); i++) read(documents.get(i), specs.get(i));
        if (settings.failure() == null) members.warn();
    }

    boolean declares(String name) {
        return valid.containsKey(name) || frozen.containsKey(name);
    }

    private void read(Document document, Values spec) {
        DocumentProblems problems = document.problems();
        if (document.spec() != null && settings.hostDefaults() != null) checkComplete(spec, problems);
        String profile = spec.get(HostFields.PROFILE);
        if (profile != null) profiles.checkDeclared(profile, spec.placeOf(HostFields.PROFILE), problems);
        HardwareSpecReader.check(spec, problems);
        checkRescue(spec, problems);
        checkReboot(document.specOrNone(), problems);
        InstallerArgs.check(spec, problems);
        BmcSpec.Trust trust = tlsReader.of(spec.section(HostFields.BMC), problems);
        Network network = settings.failure() == null ? network(spec, problems) : null;
        BmcSpec.Lease lease = settings.failure() == null ? lease(spec.section(HostFields.BMC), problems) : null;
        if (document.spec() != null && settings.hostDefaults() != null) members.check(document, spec, network);
        List<Interface> interfaces = InterfaceReader.read(spec, problems);

        String name = document.name();
        if (name == null) return;
        Problem cause = problems.firstError();
        if (cause == null) cause = settings.failure();
        if (cause == null) cause = profiles.failure(profile);
        if (cause == null) cause = members.failure(spec);
        if (cause == null) {
            Host host = host(name, document.place(), spec, trust, lease, network, interfaces);
            TemplateValues read = profiles.checkTemplate(host, spec, problems);
            cause = problems.firstError();
            if (cause == null) valid.put(name, host.reading(read));
        }
        if (cause != null) frozen.putIfAbsent(name, cause);
    }

    private void checkRescue(Values spec, DocumentProblems problems) {
        if (spec.get(HostFields.STATE) != Host.State.RESCUE || settings.hostDefaults() == null) return;
        String name = spec.get(HostFields.PROFILE);
        Profile profile = name == null ? null : profiles.valid().get(name);
        if (spec.given(HostFields.PROFILE)
                && (profile == null || !profile.sshKeys().isEmpty())) return;
        problems.error(
                spec.placeOf(HostFields.STATE),
                "state: rescue lets in only the sshKeys of the host's profile, and "
                        + (name == null
                                ? "the host has no profile; name one"
                                : "the profile '" + name + "' has none; add one"));
    }

    /** A Host's own number replaces the default, so a restart of the whole fleet could pass it by unnoticed. */
    private void checkReboot(Values own, DocumentProblems problems) {
        Integer number = own.get(HostFields.REBOOT);
        int fleets =
                settings.hostDefaults() == null ? 0 : settings.hostDefaults().get(HostFields.REBOOT, 0);
        if (number != null && fleets > 0)
            problems.warn(
                    own.placeOf(HostFields.REBOOT),
                    "this host has its own reboot, so the Fleet's reboot: " + fleets
                            + " does not restart it; raise this number too, or remove it once the Fleet's is higher");
    }

    private static void checkComplete(Values spec, DocumentProblems problems) {
        Values bmc = spec.section(HostFields.BMC);
        // The section may come from the Fleet's file, but the error belongs in the file of the incomplete host.
        SourceLocation place = bmc.place().file().equals(spec.place().file()) ? bmc.place() : spec.place();
        if (!spec.bad(HostFields.BMC) && !bmc.given(HostFields.BMC_ADDRESS)) {
            problems.error(
                    place, "spec.bmc.address is missing; add it, like redfish://192.0.2.11 or ipmi://192.0.2.11");
        }
        if (!spec.bad(HostFields.BMC) && !bmc.given(HostFields.CREDENTIALS)) {
            problems.error(place, "spec.bmc.credentials is missing; name a Secret here or in the Fleet's hostDefaults");
        }
        RootDiskReader.check(spec.section(HostFields.ROOT_DISK), problems);
        if (spec.get(HostFields.BOOT_MODE) == BootMode.BIOS
                && spec.get(HostFields.ARCHITECTURE) == Architecture.AARCH64)
            problems.error(
                    spec.place(), "an aarch64 machine boots only by UEFI, but bootMode is bios; write uefi there");
        BmcAddress address = bmc.get(HostFields.BMC_ADDRESS);
        if (spec.get(HostFields.BOOT_MODE) == BootMode.BIOS
                && address != null
                && address.bootMethod() == BmcAddress.BootMethod.UEFI_HTTP) {
            problems.error(
                    place,
                    "a redfish-uefihttp address needs UEFI, but bootMode is bios; write uefi there, or redfish:// for PXE");
        }
    }

    private @Nullable Network network(Values spec, DocumentProblems problems) {
        String address = spec.get(HostFields.ADDRESS);
        if (address == null) return null;
        SourceLocation place = spec.placeOf(HostFields.ADDRESS);
        try {
            Network network = settings.networks().of(address);
            if (network == null && spec.given(HostFields.PROFILE)) {
                problems.warn(
                        place,
                        "no network is declared for " + address
                                + ", so the installed system will use DHCP; add one to a Fleet's networks");
            }
            return network;
        } catch (InvalidValue e) {
            problems.error(place, "the address " + address + " " + e.why);
            return null;
        }
    }

    private BmcSpec.@Nullable Lease lease(Values bmc, DocumentProblems problems) {
        Mac mac = bmc.get(HostFields.BMC_MAC);
        BmcAddress address = bmc.get(HostFields.BMC_ADDRESS);
        if (mac == null || address == null) return null;
        SourceLocation place = bmc.placeOf(HostFields.BMC_ADDRESS);
        if (!Ipv4.isAddress(address.host())) {
            problems.error(
                    place,
                    "bmc.mac needs an IPv4 address in bmc.address, for DHCP to hand out; write one, or remove bmc.mac");
            return null;
        }
        try {
            Network network = settings.networks().of(address.host());
            if (network != null) return new BmcSpec.Lease(mac.text(), address.host(), network);
            problems.error(
                    place,
                    "no network is declared for the BMC's address " + address.host()
                            + ", and bmc.mac needs its mask; add one to a Fleet's networks");
        } catch (InvalidValue e) {
            problems.error(place, "the BMC's address " + address.host() + " " + e.why);
        }
        return null;
    }

    private Host host(
            String name,
            SourceLocation place,
            Values spec,
            BmcSpec.Trust trust,
            BmcSpec.@Nullable Lease lease,
            @Nullable Network network,
            List<Interface> interfaces) {
        Values bmc = spec.section(HostFields.BMC);
        String profile = spec.get(HostFields.PROFILE);
        return new Host(
                name,
                place,
                spec.get(HostFields.RACK),
                new BmcSpec(
                        bmc.require(HostFields.BMC_ADDRESS),
                        bmc.require(HostFields.CREDENTIALS),
                        trust,
                        lease,
                        BmcTuningReader.of(bmc)),
                spec.get(HostFields.BOOT_MAC),
                spec.get(HostFields.BOOT_MODE, BootMode.UEFI),
                spec.get(HostFields.ADDRESS),
                network,
                spec.get(HostFields.POWER, profile == null ? Host.PowerWish.UNMANAGED : Host.PowerWish.ON),
                profile,
                RootDiskReader.of(spec.section(HostFields.ROOT_DISK)),
                spec.get(HostFields.SYSTEM_SERIAL),
                spec.get(HostFields.TAKEOVER, false),
                spec.get(HostFields.REINSTALL, 0),
                spec.get(HostFields.REBOOT, 0),
                spec.get(HostFields.STATE, Host.State.ACTIVE),
                spec.get(HostFields.ERASE, Host.Erase.ROOT),
                members.of(spec),
                profiles.rolling(profile),
                spec.get(HostFields.DRAIN, true),
                interfaces,
                spec.get(HostFields.BOOT_FALLBACK, BootFallback.NONE),
                profiles.hardware(profile, spec),
                spec.get(HostFields.ARCHITECTURE, Architecture.X86_64),
                profiles.installerArgs(profile, spec),
                TemplateValues.NONE);
    }
}
