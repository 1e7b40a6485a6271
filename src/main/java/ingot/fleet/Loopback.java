package ingot.fleet;

import java.net.URI;
import java.util.Locale;
import java.util.Set;

/** Tells by its spelling whether a URL's host is this machine. No name is resolved, since others can answer for a name. */
public final class Loopback {
    private static final Set<String> NAMES = Set.of("localhost", "[::1]", "[0:0:0:0:0:0:0:1]");

    private Loopback() {}

    /** An IPv6 address has its brackets, as in a URL. */
    public static boolean isHost(String host) {
        return NAMES.contains(host.toLowerCase(Locale.ROOT)) || (Ipv4.isAddress(host) && host.startsWith("127."));
    }

    /** Returns whether someone on the network could change the answer to a request for that URL. */
    public static boolean isPlainHttpBeyond(URI url) {
        return "http".equalsIgnoreCase(url.getScheme()) && (url.getHost() == null || !isHost(url.getHost()));
    }
}
