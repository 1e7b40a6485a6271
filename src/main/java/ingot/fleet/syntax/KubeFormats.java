package ingot.fleet.syntax;

import ingot.fleet.Ipv4;
import ingot.fleet.Member;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Parses values whose syntax Kubernetes defines. Each parser returns the value in its canonical form, or throws an
 * {@link InvalidValue}.
 */
public final class KubeFormats {
    public static final int MAX_LABEL = 63;
    /** The newest minor version whose changes to kubeadm's join and upgrade ingot takes into account. */
    public static final int NEWEST_MINOR = 36;
    /** Kubernetes 1.31 is the first version whose kubeadm reads the v1beta4 configuration. */
    private static final int OLDEST_MINOR = 31;

    private static final int API_PORT = 6443;
    private static final String WORD_RULE = "at most 63 letters and digits, with '-', '_' or '.' only between them";
    private static final Pattern WORD = Pattern.compile("[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?");
    private static final Pattern TAINT = Pattern.compile("([^=:]*+)(?:=([^=:]*+))?:([^=:]*+)");
    private static final Pattern VERSION = Pattern.compile("v?(1\\.(0|[1-9][0-9]{0,2})\\.(?:0|[1-9][0-9]{0,2}))");
    private static final Pattern ENDPOINT = Pattern.compile("([^:]++)(?::([1-9][0-9]{0,4}))?");
    private static final Pattern NUMERIC = Pattern.compile("[0-9.]++");
    private static final Pattern API_VERSION = Pattern.compile("([a-z0-9][a-z0-9.-]{0,252}/)?[a-z][a-z0-9-]{0,62}");
    private static final Pattern KIND = Pattern.compile("[A-Za-z][A-Za-z0-9-]{0,62}");
    private static final Pattern PATH_SEGMENT = Pattern.compile("(?!\\.\\.?$)[^/%]{1,253}");

    private KubeFormats() {}

    /** Parses the key of a label or a taint. */
    public static String key(String text) {
        int slash = text.indexOf('/');
        boolean prefixFits = slash < 0 || Formats.isHostName(text.substring(0, slash));
        if (prefixFits && WORD.matcher(text.substring(slash + 1)).matches()) return text;
        throw new InvalidValue("can't have the key " + Spelling.quote(text) + "; write " + WORD_RULE
                + ", after an optional DNS name and '/'");
    }

    public static String value(String text) {
        if (text.isEmpty() || WORD.matcher(text).matches()) return text;
        throw new InvalidValue("can't have the value " + Spelling.quote(text) + "; write " + WORD_RULE);
    }

    public static String effect(String text) {
        return oneOf(
                List.of("NoSchedule", "PreferNoSchedule", "NoExecute"),
                "can't have the effect " + Spelling.quote(text),
                text);
    }

    public static Member.Taint taint(String text) {
        Matcher match = TAINT.matcher(text);
        if (!match.matches()) {
            throw new InvalidValue(
                    "is not a taint; write KEY=VALUE:EFFECT, KEY:EFFECT, or a mapping of key, value and effect");
        }
        return new Member.Taint(
                key(match.group(1)), match.group(2) == null ? "" : value(match.group(2)), effect(match.group(3)));
    }

    public static String conditionStatus(String text) {
        return oneOf(List.of("True", "False", "Unknown"), Spelling.cantBe(text), text);
    }

    private static String oneOf(List<String> words, String complaint, String text) {
        return words.stream()
                .filter(text::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> new InvalidValue(complaint + "; write one of " + String.join(", ", words)));
    }

    public static String version(String text) {
        Matcher match = VERSION.matcher(text);
        if (!match.matches()) {
            throw new InvalidValue(Spelling.cantBe(text) + "; write a whole Kubernetes version, like 1.34.3");
        }
        if (Integer.parseInt(match.group(2)) < OLDEST_MINOR) {
            throw new InvalidValue(
                    "is too old for kubeadm's v1beta4 configuration; use 1." + OLDEST_MINOR + " or later");
        }
        return match.group(1);
    }

    /** Whether a version that {@link #version} has returned is past {@link #NEWEST_MINOR}. */
    public static boolean isNewerThanKnown(String version) {
        Matcher match = VERSION.matcher(version);
        return match.matches() && Integer.parseInt(match.group(2)) > NEWEST_MINOR;
    }

    public static String endpoint(String text) {
        Matcher match = ENDPOINT.matcher(text.toLowerCase(Locale.ROOT));
        if (match.matches()) {
            String host = match.group(1);
            int port = match.group(2) == null ? API_PORT : Integer.parseInt(match.group(2));
            boolean valid = NUMERIC.matcher(host).matches() ? Ipv4.isAddress(host) : Formats.isHostName(host);
            if (valid && port <= 65_535) return host + ":" + port;
        }
        throw new InvalidValue("is not HOST or HOST:PORT; write a DNS name or an IPv4 address without https://,"
                + " like api.example.com:6443");
    }

    public static String apiVersion(String text) {
        if (API_VERSION.matcher(text).matches()) return text;
        throw new InvalidValue(Spelling.cantBe(text) + "; write it like v1 or apps/v1");
    }

    public static String kind(String text) {
        if (KIND.matcher(text).matches()) return text;
        throw new InvalidValue(Spelling.cantBe(text) + "; write it like Deployment");
    }

    public static String namespace(String text) {
        if (!text.contains(".") && Formats.isHostName(text)) return text;
        throw new InvalidValue(Spelling.cantBe(text) + "; write at most 63 lower-case letters, digits and inner '-'");
    }

    /** Checks only the rules that apply to the names of every kind. The API server checks the rest. */
    public static String objectName(String text) {
        if (PATH_SEGMENT.matcher(Formats.line(text)).matches()) return text;
        throw new InvalidValue(Spelling.cantBe(text) + "; write at most 253 characters, without '/' or '%'");
    }
}
