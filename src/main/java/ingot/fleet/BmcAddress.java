package ingot.fleet;

/**
 * Where a BMC listens.
 *
 * @param host a name in lower case, or an address; an IPv6 one has no brackets
 * @param systemPath the Redfish system without a trailing slash; empty for IPMI, or to take the only system
 * @param bootMethod how the address asks for the installer to be started; no part of the machine's identity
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

    /** As one would write it in a Host: with the boot method, and without a default port. */
    public String written() {
        String driver = switch (bootMethod) {
            case NETWORK -> "redfish";
            case VIRTUAL_MEDIA -> "redfish-virtualmedia";
            case UEFI_HTTP -> "redfish-uefihttp";
        };
        return protocol.scheme.replace("redfish", driver) + "://" + bracketed()
                + (port == protocol.defaultPort ? "" : ":" + port) + systemPath;
    }

    /** The one spelling of this address, whatever the boot method. Records store it, so it never changes. */
    @Override
    public String toString() {
        return protocol.scheme + "://" + bracketed() + ":" + port + systemPath;
    }

    private String bracketed() {
        return host.contains(":") ? "[" + host + "]" : host;
    }
}
