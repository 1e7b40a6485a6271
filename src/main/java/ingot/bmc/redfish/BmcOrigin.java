package ingot.bmc.redfish;

import ingot.fleet.BmcAddress;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The scheme, host and port of a BMC. A driver talks to no other origin. */
record BmcOrigin(boolean tls, String host, int port) {
    private static final Pattern ABSOLUTE = Pattern.compile("(?i)(https?:)?//([^/]*)(.*)");
    private static final Pattern PATH = Pattern.compile("/(?!/)[!-~]{0,2048}");

    static BmcOrigin of(BmcAddress address) {
        return new BmcOrigin(address.protocol() == BmcAddress.Protocol.REDFISH, address.host(), address.port());
    }

    static String withoutOrigin(String link) {
        Matcher absolute = ABSOLUTE.matcher(link);
        return absolute.matches() ? absolute.group(3) : link;
    }

    /** Returns the host and port as the Host header gives them. */
    String authority() {
        return port == (tls ? 443 : 80) ? name() : name() + ":" + port;
    }

    /**
     * Returns a link's path and query with its escapes untouched, or empty if the link is broken or leads to another
     * origin.
     */
    Optional<String> pathOf(String link) {
        String path = link.split("#", 2)[0].replace(" ", "%20");
        Matcher absolute = ABSOLUTE.matcher(path);
        if (absolute.matches()) {
            String scheme = absolute.group(1);
            String authority = absolute.group(2);
            if (scheme != null && !scheme.equalsIgnoreCase(tls ? "https:" : "http:")) return Optional.empty();
            if (!authority.equalsIgnoreCase(authority()) && !authority.equalsIgnoreCase(name() + ":" + port)) {
                return Optional.empty();
            }
            path = absolute.group(3);
        }
        return Optional.of(path).filter(PATH.asMatchPredicate());
    }

    private String name() {
        return host.contains(":") ? "[" + host + "]" : host;
    }
}
