package ingot.fleet.syntax;

import ingot.fleet.Ipv4;
import ingot.fleet.Mac;
import ingot.fleet.Policy;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Parses the values of scalar fields. Each parser returns the value in its canonical form, or throws an
 * {@link InvalidValue}.
 */
public final class Formats {
    /** A name plus {@code .yaml} must fit in a file name of 255 bytes. */
    private static final int MAX_NAME = 250;

    private static final String LABEL = "[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?";
    private static final Pattern DNS_NAME = Pattern.compile(LABEL + "(\\." + LABEL + ")*");
    private static final Pattern IDENTIFIER = Pattern.compile("[A-Za-z0-9]([\\w.-]{0,248}[A-Za-z0-9])?");
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");
    private static final Pattern DIGEST = Pattern.compile("(?:sha256:)?([0-9a-f]{64})|(?:sha512:)?([0-9a-f]{128})");
    private static final Pattern FINGERPRINT = Pattern.compile("(?:sha256)?([0-9a-f]{64})");
    private static final Pattern SSH_KEY = Pattern.compile("(^| )(ssh|ecdsa|sk)-\\S++ ++\\S");
    private static final Pattern PREFIXED = Pattern.compile("([^/]+)/(3[0-2]|[12][0-9]|[1-9])");
    private static final Pattern IPV6_CHARACTERS = Pattern.compile("\\[?[\\p{XDigit}:.]++]?(/\\d{1,3})?");
    private static final Pattern SHARE = Pattern.compile("(100|[1-9]?[0-9]) ?%|(0|[1-9][0-9]{0,8})");

    private Formats() {}

    public static boolean isHostName(String text) {
        return text.length() <= MAX_NAME && DNS_NAME.matcher(text).matches();
    }

    public static String hostName(String text) {
        if (isHostName(text)) return text;
        throw new InvalidValue(Spelling.cantBe(text) + "; write a DNS name of at most " + MAX_NAME
                + " characters: lower-case letters, digits and inner '-', with a '.' between labels of at most 63");
    }

    public static String domain(String text) {
        return hostName(text.toLowerCase(Locale.ROOT));
    }

    /**
     * Parses a name that is safe as the name of a file or folder. The error never quotes the text, because people put
     * passwords in {@code credentials} by mistake.
     */
    public static String identifier(String text) {
        if (IDENTIFIER.matcher(text).matches()) return text;
        throw new InvalidValue("is not a valid name; write at most " + MAX_NAME
                + " letters and digits, with '-', '_' or '.' only between them");
    }

    public static String rack(String text) {
        // In the status, a rack's folder lies beside the NAME.yaml files of the hosts that have no rack.
        if (text.endsWith(".yaml"))
            throw new InvalidValue("can't end in .yaml, as it names a folder; choose another name");
        return identifier(text);
    }

    public static String line(String text) {
        if (text.isEmpty()) throw new InvalidValue("is empty; give a value, or remove it");
        if (CONTROL.matcher(text).find()) {
            throw new InvalidValue("contains a line break or an invisible character; type it again on one line");
        }
        return text;
    }

    public static String device(String text) {
        if (text.startsWith("/dev/")) return line(text);
        throw new InvalidValue("must start with /dev/; write it like /dev/sda or /dev/disk/by-path/NAME");
    }

    public static Mac mac(String text) {
        Mac mac = Mac.parse(text)
                .filter(parsed -> !parsed.text().equals("00:00:00:00:00:00"))
                .orElseThrow(() -> new InvalidValue(
                        "is not the MAC address of a port; write six pairs of hex digits, like \"52:54:00:12:34:56\""));
        if (!mac.isMulticast()) return mac;
        throw new InvalidValue("is not the MAC address of a port, since an odd first byte makes it a multicast address;"
                + " write the MAC that the machine shows");
    }

    public static String ipv4(String text) {
        if (Ipv4.isAddress(text)) return text;
        throw new InvalidValue(
                notIpv4(text) + "; write an IPv4 address like 192.0.2.10, without leading zeros or a prefix length");
    }

    public static Ipv4.Block network(String text) {
        Ipv4.Block block = networkAround(text, "write an IPv4 network like 192.0.2.0/24");
        if (block.cidr().equals(text)) return block;
        throw new InvalidValue("is not the network's own address; write " + block.cidr());
    }

    /** Parses one address, two with a dash between them, or a network, which stands for its hosts' addresses. */
    public static Ipv4.Range range(String text) {
        if (text.contains("/")) {
            Ipv4.Block block = network(text);
            long edge = block.usable(block.first()) ? 0 : 1;
            return new Ipv4.Range(block.first() + edge, block.last() - edge);
        }
        List<String> ends = Stream.of(text.split("-", 2)).map(String::strip).toList();
        if (!ends.stream().allMatch(Ipv4::isAddress))
            throw new InvalidValue(notIpv4(text) + "; write a range like 192.0.2.100-192.0.2.199 or 192.0.2.0/24");
        var range = new Ipv4.Range(Ipv4.number(ends.get(0)), Ipv4.number(ends.get(ends.size() - 1)));
        if (range.size() < 1) throw new InvalidValue("ends before it begins; write the lower address first");
        return range;
    }

    /** Parses a host's address with its prefix length, such as 192.0.2.10/24. */
    public static String prefixedAddress(String text) {
        Ipv4.Block block = networkAround(text, "write an IPv4 address and its prefix length, like 192.0.2.10/24");
        if (block.usable(Ipv4.number(text.substring(0, text.indexOf('/'))))) return text;
        throw new InvalidValue("is a network's own or broadcast address; write the host's");
    }

    private static Ipv4.Block networkAround(String text, String fix) {
        Matcher parts = PREFIXED.matcher(text);
        if (!parts.matches() || !Ipv4.isAddress(parts.group(1))) {
            throw new InvalidValue(notIpv4(text) + "; " + fix);
        }
        return Ipv4.Block.around(parts.group(1), Integer.parseInt(parts.group(2)));
    }

    private static String notIpv4(String text) {
        // A MAC has the same characters, but neither "::" nor eight groups.
        boolean ipv6 =
                IPV6_CHARACTERS.matcher(text).matches() && (text.contains("::") || text.split(":", -1).length == 8);
        return ipv6 ? "is an IPv6 address, which ingot does not support here" : Spelling.cantBe(text);
    }

    public static String fingerprint(String text) {
        Matcher match = FINGERPRINT.matcher(text.toLowerCase(Locale.ROOT).replace(":", ""));
        if (match.matches()) return "sha256:" + match.group(1);
        throw new InvalidValue("is not a SHA-256 fingerprint; write sha256: and 64 hex digits");
    }

    public static String checksum(String text) {
        Matcher match = DIGEST.matcher(text.toLowerCase(Locale.ROOT));
        if (match.matches()) return match.group(1) != null ? "sha256:" + match.group(1) : "sha512:" + match.group(2);
        if (text.contains(":/")) return UrlFormats.checksumFile(text);
        throw new InvalidValue("is neither a digest nor a URL; write sha256: and 64 hex digits, sha512: and 128,"
                + " or the URL of a checksum file");
    }

    public static String sshKey(String text) {
        if (SSH_KEY.matcher(text).find()) return line(text);
        throw new InvalidValue(
                "is not a public SSH key; paste the one line of a .pub file, like \"ssh-ed25519 AAAA...\"");
    }

    public static Policy.Share share(String text) {
        Matcher match = SHARE.matcher(text);
        if (!match.matches()) {
            throw new InvalidValue(Spelling.cantBe(text) + "; write a number of hosts, or 0% to 100%");
        }
        boolean percent = match.group(1) != null;
        return new Policy.Share(Integer.parseInt(match.group(percent ? 1 : 2)), percent);
    }

    public static Duration duration(String text) {
        Duration duration = Policy.duration(text);
        if (duration != null) return duration;
        throw new InvalidValue(Spelling.cantBe(text) + "; write a time above zero, like 500ms, 90s or 1h30m");
    }
}
