package ingot.fleet.syntax;

import static java.util.Objects.requireNonNullElse;

import ingot.fleet.BmcAddress;
import ingot.fleet.BmcAddress.BootMethod;
import ingot.fleet.BmcAddress.Protocol;
import ingot.fleet.Loopback;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Parses the values of URL fields. No message shows the URL, which may contain a password. */
public final class UrlFormats {
    private static final String BMC_FORMS =
            "write redfish://HOST[:PORT][/SYSTEM], redfish+http://HOST[:PORT][/SYSTEM] or ipmi://HOST[:PORT]";
    private static final String DOWNLOAD_FORMS = "write https://HOST/PATH, http://HOST/PATH or file:///PATH";
    private static final Pattern BARE_IPV6 = Pattern.compile("\\p{XDigit}*:\\p{XDigit}*:[\\p{XDigit}:.]*");

    /** Metal3's names for Redfish. Each may be followed by +http or +https. */
    private static final Map<String, BootMethod> REDFISH_DRIVERS = Map.of(
            "redfish", BootMethod.NETWORK,
            "idrac-redfish", BootMethod.NETWORK,
            "ilo5-redfish", BootMethod.NETWORK,
            "redfish-virtualmedia", BootMethod.VIRTUAL_MEDIA,
            "idrac-virtualmedia", BootMethod.VIRTUAL_MEDIA,
            "ilo5-virtualmedia", BootMethod.VIRTUAL_MEDIA,
            "redfish-uefihttp", BootMethod.UEFI_HTTP);

    private UrlFormats() {}

    public static BmcAddress bmc(String text) {
        if (text.contains("@")) {
            throw new InvalidValue(
                    "contains a login; remove it, change that password, and name a Secret in bmc.credentials");
        }
        URI uri = parse(withScheme(text), BMC_FORMS);
        String scheme = requireNonNullElse(uri.getScheme(), "").toLowerCase(Locale.ROOT);
        BootMethod method = REDFISH_DRIVERS.get(scheme.replaceFirst("\\+https?$", ""));
        if (hasServer(uri)) {
            if (scheme.equals(Protocol.IPMI.scheme)) return bmc(Protocol.IPMI, BootMethod.NETWORK, uri);
            if (method != null)
                return bmc(scheme.endsWith("+http") ? Protocol.REDFISH_HTTP : Protocol.REDFISH, method, uri);
        }
        throw new InvalidValue("is not a BMC address; " + BMC_FORMS);
    }

    /** A bare host means IPMI, as in Metal3. */
    private static String withScheme(String text) {
        if (text.isEmpty() || text.contains("/") || text.endsWith(":")) return text;
        return "ipmi://" + (BARE_IPV6.matcher(text).matches() ? "[" + text + "]" : text);
    }

    private static BmcAddress bmc(Protocol protocol, BootMethod method, URI uri) {
        String path = uri.normalize().getRawPath();
        if (path.endsWith("/")) path = path.substring(0, path.length() - 1);
        if (uri.getRawQuery() != null
                || uri.getRawFragment() != null
                || (protocol == Protocol.IPMI && !path.isEmpty())) {
            throw new InvalidValue("has a part that means nothing to a BMC; " + BMC_FORMS);
        }
        String host = uri.getHost().toLowerCase(Locale.ROOT);
        if (host.startsWith("[")) {
            host = host.substring(1, host.length() - 1);
        } else if (host.chars().allMatch(c -> c == '.' || Character.isDigit(c))) {
            host = Formats.ipv4(host);
        }
        return new BmcAddress(protocol, host, uri.getPort() < 0 ? protocol.defaultPort : uri.getPort(), path, method);
    }

    /** Parses the URL of an image or of its checksum file. */
    public static String download(String text) {
        URI uri = parse(text, DOWNLOAD_FORMS);
        if (uri.getRawAuthority() != null && uri.getRawAuthority().contains("@")) {
            throw new InvalidValue("contains a login, which would be shown in the status; serve the file without one");
        }
        String scheme = requireNonNullElse(uri.getScheme(), "").toLowerCase(Locale.ROOT);
        boolean usable = switch (scheme) {
            case "http", "https" -> hasServer(uri);
            case "file" ->
                !uri.isOpaque()
                        && uri.getRawAuthority() == null
                        && uri.getRawQuery() == null
                        && uri.getRawFragment() == null;
            default -> false;
        };
        if (!usable) throw new InvalidValue("is not a URL that ingot can fetch; " + DOWNLOAD_FORMS);
        return scheme + text.substring(scheme.length());
    }

    /**
     * Parses the URL of a checksum file. Plain HTTP to another machine is refused, because anyone who can change that
     * file in transit chooses the image that hosts get.
     */
    static String checksumFile(String text) {
        String url = download(text);
        if (!Loopback.isPlainHttpBeyond(URI.create(url))) return url;
        throw new InvalidValue("names a checksum file over plain HTTP, so anyone on the way could choose the image;"
                + " write the digest itself as sha256:HEX, or an https:// URL");
    }

    private static boolean hasServer(URI uri) {
        return uri.getHost() != null && uri.getPort() != 0 && uri.getPort() <= 65535;
    }

    private static URI parse(String text, String fix) {
        try {
            return new URI(Formats.line(text));
        } catch (URISyntaxException e) {
            throw new InvalidValue("is not a URL; " + fix);
        }
    }
}
