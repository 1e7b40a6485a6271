package ingot.fleet;

/**
 * Where a BMC listens.
 *
 * @param host a name in lower case, or an address; an IPv6 one has no brackets
 * @param systemPath the Redfish system without a trailing slash; empty for IPMI, or to take the only system
 */
public record BmcAddress(Protocol protocol, String host, int port, String systemPath) {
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

    /** The one spelling of this address. Records store it, so it never changes. */
    @Override
    public String toString() {
        return protocol.scheme + "://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + port + systemPath;
    }
}
