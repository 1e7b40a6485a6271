package ingot.importer;

import ingot.fleet.read.ForeignYaml;
import java.util.List;
import java.util.Map;

/** Reads the fields that a BareMetalHost's spec shares with a host in OpenShift's install-config.yaml. */
final class Metal3Fields {
    private static final Map<String, String> RENAMED_HINTS = Map.of("serialNumber", "serial");

    private Metal3Fields() {}

    static void read(YamlWalker spec, ImportedHost host) {
        address(spec.text("bmc", "address"), host);
        if (spec.at("bmc").isTrue("disableCertificateVerification")) host.set("bmc.tls.insecure", "true");
        host.set("bootMac", spec.text("bootMACAddress"));
        bootMode(spec.text("bootMode"), host);
        hints(spec.at("rootDeviceHints"), host);
        architecture(spec.text("architecture"), host);
        YamlWalker raid = spec.at("raid");
        if (raid.at("hardwareRAIDVolumes").take()
                || raid.at("softwareRAIDVolumes").take()) host.unmet.add(Feature.RAID.remark);
        // Metal3 takes the root disk from the hardware profile only where there are no hints.
        if (!List.of("", "default", "unknown", "empty").contains(spec.text("hardwareProfile"))) {
            if (spec.at("rootDeviceHints").present()) host.dropped("hardwareProfile");
            else host.unmet.add("the root disk of its hardwareProfile; choose one with rootDisk");
        }
    }

    static void architecture(String name, ImportedHost host) {
        // Metal3 leaves the field empty, and people write many things, for the usual processor.
        if (!Column.word(name).matches("|x8664|amd64|x64|x86")) host.set("architecture", name);
    }

    /** Notes that the host asks for Secure Boot. ingot needs no setting for that, and installs such a host by UEFI. */
    static void secureBoot(ImportedHost host) {
        host.set("bootMode", "uefi");
        host.note("the host asks for Secure Boot; ingot works with it on, but doesn't switch it on");
    }

    private static void address(String text, ImportedHost host) {
        // Metal3's libvirt driver is IPMI, to VirtualBMC.
        String address = text.replaceFirst("^libvirt://", "ipmi://");
        String bare = address.replaceFirst("(?i)\\?privilegelevel=\\w+$", "");
        if (!bare.equals(address)) host.dropped("privilegelevel in the BMC's address");
        host.set("bmc.address", bare);
    }

    static void bootMode(String mode, ImportedHost host) {
        if (Column.word(mode).equals("uefisecureboot")) secureBoot(host);
        else
            host.set(
                    "bootMode",
                    mode.replaceFirst("(?i)^legacy( bios)?$", "bios").replaceFirst("(?i)^efi$", "uefi"));
    }

    private static void hints(YamlWalker hints, ImportedHost host) {
        for (String key : hints.keys()) {
            String ours = RENAMED_HINTS.getOrDefault(key, key);
            if (!ForeignYaml.hostHas("rootDisk", ours)) continue;
            String value = hints.text(key);
            // A minimum of 0 is Go's value for a field that is not set, and asks for nothing.
            if (!(key.equals("minSizeGigabytes") && value.equals("0"))) host.set("rootDisk." + ours, value);
        }
        if (!hints.unread().isEmpty() || (hints.present() && hints.keys().isEmpty()))
            host.unmet.add(ImportedHost.UNKNOWN_HINT);
    }
}
