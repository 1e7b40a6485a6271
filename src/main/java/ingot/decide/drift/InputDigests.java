package ingot.decide.drift;

import static java.util.Objects.requireNonNullElse;

import ingot.fleet.Architecture;
import ingot.fleet.BmcAddress;
import ingot.fleet.BmcSpec;
import ingot.fleet.Cluster;
import ingot.fleet.ControlPlane;
import ingot.fleet.DesiredState;
import ingot.fleet.Digests;
import ingot.fleet.HardwareSpec;
import ingot.fleet.Host;
import ingot.fleet.Interface;
import ingot.fleet.Mac;
import ingot.fleet.Member;
import ingot.fleet.Network;
import ingot.fleet.Profile;
import ingot.fleet.RootDisk;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Computes digests of what a host's documents say. The digests are stored, so they must never change for documents that
 * have not. A new field may therefore enter a digest only when the field is set.
 */
public final class InputDigests {
    private InputDigests() {}

    /** Returns the digest of everything that an install is made from. */
    public static String ofInstall(Host host, Profile profile) {
        String system = digest(
                profile.image().url(),
                profile.image().checksum(),
                profile.sshKeys(),
                profile.userData(),
                host.address());
        system = withFirstBoot(system, host, profile);
        Member member = host.member();
        return member == null ? system : digest(system, member.cluster(), member.role());
    }

    /** Returns the digest of what an install is made from, apart from the image. */
    public static String ofSetup(Host host, Profile profile) {
        Member member = host.member();
        String setup = digest(
                profile.sshKeys(),
                profile.userData(),
                host.address(),
                member == null ? null : member.cluster() + " " + member.role());
        return withFirstBoot(setup, host, profile);
    }

    /** Returns the digest of the inputs that a profile gives to all of its hosts. */
    public static String ofProfile(Profile profile) {
        String own = digest(profile.image().checksum(), profile.sshKeys(), profile.userData(), profile.ignition());
        return profile.vars().isEmpty() ? own : digest(own, profile.vars());
    }

    private static String withFirstBoot(String base, Host host, Profile profile) {
        String all = profile.ignition() == null ? base : digest(base, "ignition", profile.ignition());
        // Secrets are left out, so that none can be guessed from a digest, and a new one reinstalls nothing.
        for (var value : host.templateValues().values().entrySet()) all = digest(all, value.getKey(), value.getValue());
        return withInterfaces(all, host);
    }

    static String withInterfaces(String base, Host host) {
        String all = base;
        for (Interface each : host.interfaces()) {
            Interface.Bond bond = each.bond();
            Interface.Vlan vlan = each.vlan();
            // The bootMac is left out, so that a new network card is reported but rolls nothing.
            List<Mac> ports = each.ports().stream()
                    .filter(mac -> !mac.equals(requireNonNullElse(host.bootMac(), Mac.UNKNOWN)))
                    .toList();
            all = digest(
                    all,
                    each.name(),
                    ports,
                    each.ports().size(),
                    bond == null ? null : bond.mode(),
                    vlan == null ? null : vlan.id() + " " + vlan.link() + (vlan.primary() ? " primary" : ""),
                    each.mtu(),
                    each.addresses());
        }
        return all;
    }

    public static String ofHints(RootDisk hints) {
        String common = digest(
                hints.serial(),
                hints.wwn(),
                hints.deviceName(),
                hints.model(),
                hints.minSizeGigabytes(),
                hints.rotational());
        RootDisk.Scsi scsi = hints.scsi();
        if (!scsi.equals(RootDisk.Scsi.ANY))
            common = digest(common, scsi.hctl(), scsi.vendor(), scsi.wwnWithExtension(), scsi.wwnVendorExtension());
        RootDisk.Choice choice = hints.choice();
        if (choice.equals(RootDisk.Choice.ONE)) return common;
        String second = choice.second() == null ? null : ofHints(choice.second());
        return digest(common, choice.maxSizeGigabytes(), choice.pick(), choice.mirror(), second);
    }

    /** Returns the digest of everything in the documents whose change could make a failed host succeed. */
    public static String ofDocuments(Host host, DesiredState desired) {
        String own = ofDocuments(host, desired.profileOf(host));
        HardwareSpec.Requires required = host.needs().requires();
        if (!host.needs().equals(HardwareSpec.NONE))
            own = digest(
                    own,
                    host.needs().bios(),
                    required.cpus(),
                    required.memoryGiB(),
                    required.disks(),
                    required.diskGiB());
        if (host.architecture() != Architecture.X86_64 || !host.installerArgs().isEmpty())
            own = digest(own, host.architecture(), host.installerArgs());
        if (host.bmc().tuning().legacyTls()) own = digest(own, "legacyTls");
        Cluster cluster = host.member() == null
                ? null
                : desired.clusters().get(host.member().cluster());
        if (cluster != null
                && cluster.controlPlane() instanceof ControlPlane.External external
                && external.join() == ControlPlane.Join.SELF)
            return digest(own, external.join(), external.requestors());
        if (cluster == null || !cluster.controlPlane().onHosts()) return own;
        ControlPlane plane = cluster.controlPlane();
        return digest(own, plane.version(), plane.endpoint(), new TreeMap<>(plane.config()));
    }

    private static String ofDocuments(Host host, @Nullable Profile profile) {
        BmcSpec.Trust tls = host.bmc().tls();
        String trust = tls instanceof BmcSpec.Trust.Fingerprint pinned
                ? pinned.sha256()
                : tls instanceof BmcSpec.Trust.Authority ca
                        ? ca.pem()
                        : String.valueOf(tls instanceof BmcSpec.Trust.Insecure);
        Network network = host.network();
        return digest(
                host.bmc().address().bootMethod() == BmcAddress.BootMethod.NETWORK
                        ? host.bmc().address()
                        : host.bmc().address().written()
                                + requireNonNullElse(host.bmc().tuning().cdTarget(), ""),
                host.bmc().credentials(),
                trust,
                host.bootMac(),
                host.bootMode(),
                host.address(),
                network == null ? null : digest(network.cidr(), network.gateway(), network.dns(), network.domain()),
                host.rack(),
                host.power(),
                ofHints(host.rootDisk()),
                host.systemSerial(),
                host.takeover(),
                host.reinstall(),
                host.state(),
                host.erase(),
                host.profile(),
                profile == null ? null : ofInstall(host, profile));
    }

    public static String digest(@Nullable Object... parts) {
        StringBuilder text = new StringBuilder();
        for (Object part : parts) text.append(part == null ? "" : part).append('\0');
        return Digests.sha256(text.toString()).substring(0, 16);
    }
}
