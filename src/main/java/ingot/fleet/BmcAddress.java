package ingot.fleet;

import java.util.Arrays;

/**
 * The address of a BMC, and of one system behind it.
 *
 * @param host a DNS name in lower case, or an IP address. An IPv6 address has no brackets
 * @param systemPath the path of the Redfish system, without a trailing slash. The path is empty for IPMI, and where the
 *     BMC's only system is meant
 * @param bootMethod how the installer is to be booted. This is not part of the machine's identity
 */
public record BmcAddress(Protocol protocol, String host, int port, String systemPath, BootMethod bootMethod) {
    public enum Protocol {
        REDFISH("redfish", 443),
        REDFISH_HTTP("redfish+http", 80),
        IPMI("ipmi", 623);

        public final String scheme;
        public final int defaultPort;

        Protocol(String scheme, int defaultPort) {
            this.scheme = scheme;
            this.defaultPort = defaultPort;
        }
    }

    public enum BootMethod {
        NETWORK,
        VIRTUAL_MEDIA,
        UEFI_HTTP
    }

    public BmcAddress(Protocol protocol, String host, int port, String systemPath) {
        this(protocol, host, port, systemPath, BootMethod.NETWORK);
    }

    /** Returns the address as a person would write it in a Host: with the boot method, and without a default port. */
    public String written() {
        String driver = switch (bootMethod) {
            case NETWORK -> "redfish";
            case VIRTUAL_MEDIA -> "redfish-virtualmedia";
            case UEFI_HTTP -> "redfish-uefihttp";
        };
        return protocol.scheme.replace("redfish", driver) + "://" + bracketed()
                + (port == protocol.defaultPort ? "" : ":" + port) + systemPath;
    }

    /** Returns the canonical spelling, which leaves out the boot method. Records store it, so it must never change. */
    @Override
    public String toString() {
        return protocol.scheme + "://" + bracketed() + ":" + port + systemPath;
    }

    public BmcAddress at(String otherHost) {
        return new BmcAddress(protocol, otherHost, port, systemPath, bootMethod);
    }

    private String bracketed() {
        return host.contains(":") ? "[" + host + "]" : host;
    }

    /**
     * Returns a key that is equal for addresses of the same BMC. On the standard ports, all protocols lead to one BMC.
     * Other ports are usually forwarded to different BMCs.
     */
    public String endpoint() {
        String key = host.contains(":") ? expanded(host) : host;
        if (port == protocol.defaultPort) return key;
        return key + (protocol == Protocol.IPMI ? " udp " : " tcp ") + port;
    }

    /** Returns one spelling for equal IPv6 addresses. Only this comparison uses it; records keep what was typed. */
    private static String expanded(String ipv6) {
        long groups = Arrays.stream(ipv6.split(":", -1))
                .filter(group -> !group.isEmpty())
                .count();
        return ipv6.replace("::", ":" + "0:".repeat((int) Math.max(0, 8 - groups)))
                .replaceAll("^:|:$", "")
                .replaceAll("\\b0+(?=\\p{XDigit})", "");
    }
}
