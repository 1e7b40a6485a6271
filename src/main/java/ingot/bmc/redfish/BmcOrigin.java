package ingot.bmc.redfish;

import ingot.fleet.BmcAddress;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The one scheme, host and port that a driver talks to. */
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

    /** As the Host header has it. */
    String authority() {
        return port == (tls ? 443 : 80) ? name() : name() + ":" + port;
    }

    /** The path and query of a link, with its escapes untouched; empty if it is broken or leads elsewhere. */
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
