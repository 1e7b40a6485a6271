package ingot.importer;

import ingot.fleet.Foreign;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The fields that a BareMetalHost's spec shares with a host in OpenShift's install-config.yaml. */
final class Metal3Fields {
    private static final Map<String, String> RENAMED_HINTS = Map.of("serialNumber", "serial");

    private Metal3Fields() {}

    static void read(Tree spec, Draft host) {
        address(spec.text("bmc", "address"), host);
        if (spec.at("bmc").affirmed("disableCertificateVerification")) host.set("bmc.tls.insecure", "true");
        host.set("bootMac", spec.text("bootMACAddress"));
        bootMode(spec.text("bootMode"), host);
        hints(spec.at("rootDeviceHints"), host);
        if (!List.of("", "default", "unknown", "empty").contains(spec.text("hardwareProfile")))
            host.dropped("hardwareProfile; where there are several disks, choose one with rootDisk");
    }

    private static void address(String text, Draft host) {
        // Metal3's libvirt driver is IPMI, to VirtualBMC.
        String address = text.replaceFirst("^libvirt://", "ipmi://");
        String bare = address.replaceFirst("(?i)\\?privilegelevel=\\w+$", "");
        if (!bare.equals(address)) host.dropped("privilegelevel in the BMC's address");
        host.set("bmc.address", bare);
    }

    private static void bootMode(String mode, Draft host) {
        if (mode.equalsIgnoreCase("UEFISecureBoot"))
            host.dropped("Secure Boot, which ingot doesn't switch on or off; bootMode is uefi");
        host.set(
                "bootMode",
                switch (mode.toLowerCase(Locale.ROOT)) {
                    case "legacy" -> "bios";
                    case "uefisecureboot" -> "uefi";
                    default -> mode;
                });
    }

    private static void hints(Tree hints, Draft host) {
        for (String key : hints.keys()) {
            String ours = RENAMED_HINTS.getOrDefault(key, key);
            if (!Foreign.hostHas("rootDisk", ours)) continue;
            String value = hints.text(key);
            // Go's zero value, which asks for nothing.
            if (!(key.equals("minSizeGigabytes") && value.equals("0"))) host.set("rootDisk." + ours, value);
        }
        if (!hints.unread().isEmpty() || (hints.present() && hints.keys().isEmpty()))
            host.note(
                    "rootDisk lacks a hint that could not be carried over; before any install, check that it names the same disk");
    }
}
