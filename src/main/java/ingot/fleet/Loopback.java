package ingot.fleet;

import java.net.URI;
import java.util.Locale;
import java.util.Set;

/**
 * Tells from its spelling alone whether a URL's host is this machine. No name is resolved, because someone else could
 * forge the answer.
 */
public final class Loopback {
    private static final Set<String> NAMES = Set.of("localhost", "[::1]", "[0:0:0:0:0:0:0:1]");

    private Loopback() {}

    /** Returns whether the host is this machine. An IPv6 address must be in brackets, as in a URL. */
    public static boolean isHost(String host) {
        return NAMES.contains(host.toLowerCase(Locale.ROOT)) || (Ipv4.isAddress(host) && host.startsWith("127."));
    }

    /** Returns whether someone on the network could change the answer to a request for that URL. */
    public static boolean isPlainHttpBeyond(URI url) {
        return "http".equalsIgnoreCase(url.getScheme()) && (url.getHost() == null || !isHost(url.getHost()));
    }
}
