package ingot.importer;

import ingot.fleet.BmcAddress;

/** Sets a host's {@code bmc.address} from the parts that other tools keep in separate fields. */
final class BmcAddresses {
    private BmcAddresses() {}

    /** Sets an IPMI address. The port may be empty, and counts only if the address has none. */
    static void ipmi(ImportedHost host, String address, String port) {
        host.set("bmc.address", url("ipmi", address, port, ""));
    }

    /** Sets a Redfish address from a host name or a URL. The port and the system's path may be empty. */
    static void redfish(ImportedHost host, String address, String port, String systemPath) {
        host.set("bmc.address", url("redfish", withOurScheme(address), port, systemPath));
    }

    static String withOurScheme(String address) {
        return address.replaceFirst("(?i)^https://", "redfish://").replaceFirst("(?i)^http://", "redfish+http://");
    }

    private static String url(String usualScheme, String address, String port, String path) {
        if (address.isEmpty() || ImportedHost.isPlaceholder(address)) return address;
        String[] parts = address.split("://", 2);
        String scheme = parts.length == 2 ? parts[0] : usualScheme;
        String[] serverAndPath = parts[parts.length - 1].split("(?=/)", 2);
        String server = serverAndPath[0].matches("[^\\[]*:.*:.*") ? "[" + serverAndPath[0] + "]" : serverAndPath[0];
        if (!port.isEmpty() && !server.matches(".*:\\d+")) server += ":" + port;
        String ownPath = serverAndPath.length == 2 ? serverAndPath[1] : "";
        return scheme + "://" + server + (path.isEmpty() ? ownPath : path.replaceFirst("^/?", "/"));
    }

    /** Tells the operator that the inventory names no protocol, if the host has therefore been given IPMI. */
    static void noteAssumedIpmi(ImportedHost host) {
        if (host.spec.get("bmc.address") instanceof BmcAddress address
                && address.protocol() == BmcAddress.Protocol.IPMI)
            host.note("the BMC is taken to speak IPMI; for Redfish, begin bmc.address with redfish://");
    }

    /** Reports a host that its tool switches by other means, such as a hypervisor or a power strip. */
    static void unsupported(ImportedHost host) {
        host.missing(
                "bmc.address",
                "is missing, since the inventory switches the host by neither IPMI nor Redfish; add one if it has such a BMC");
    }
}
