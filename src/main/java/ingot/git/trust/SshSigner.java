package ingot.git.trust;

import ingot.git.objects.DaemonCommits;
import java.io.IOException;
import java.security.interfaces.RSAPublicKey;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.ResolverStyle;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.sshd.common.util.buffer.ByteArrayBuffer;

/**
 * One line of an allowed signers file, as in ssh-keygen(1). Like Git, ingot does not compare the principals with the
 * names in a commit.
 *
 * @param daemon whether the line is one that {@code ingot signing-key} prints
 */
record SshSigner(String key, boolean daemon, boolean forGit, Instant validAfter, Instant validBefore) {
    private static final Pattern FIELD = Pattern.compile("(?:\"[^\"]*+\"|[^\\s\"])++");
    private static final Pattern KEY_TYPE = Pattern.compile("(ssh|ecdsa|sk)-\\S+");
    private static final Pattern OPTION =
            Pattern.compile("(?i)(namespaces|valid-after|valid-before)=\"([^\"]*)\"(,(?!$)|$)");
    private static final Pattern TIME = Pattern.compile("(?i)(\\d{8}|\\d{12}|\\d{14})(Z|UTC)?");
    private static final DateTimeFormatter DIGITS =
            DateTimeFormatter.ofPattern("uuuuMMddHHmmss", Locale.ROOT).withResolverStyle(ResolverStyle.STRICT);

    /**
     * Parses a line, or throws an {@link IllegalArgumentException}. Its message does not quote the line, which may be
     * part of a private key.
     */
    static SshSigner parse(String line) {
        List<String> fields = new ArrayList<>();
        for (Matcher field = FIELD.matcher(line); fields.size() < 4 && field.find(); ) fields.add(field.group());
        int type = fields.size() > 1 && KEY_TYPE.matcher(fields.get(1)).matches() ? 1 : 2;
        if (fields.size() < type + 2 || !KEY_TYPE.matcher(fields.get(type)).matches()) {
            throw new IllegalArgumentException(
                    KEY_TYPE.matcher(line).lookingAt()
                            ? "the key has no name; put an e-mail address before it"
                            : "this is not NAME [OPTIONS] KEY-TYPE KEY, nor an armored OpenPGP public key");
        }
        Map<String, String> options = type == 1 ? Map.of() : options(fields.get(1));
        var signer = new SshSigner(
                key(fields.get(type), fields.get(type + 1)),
                fields.get(0).equals(DaemonCommits.EMAIL),
                admitsGit(options.getOrDefault("namespaces", "*")),
                time(options, "valid-after", Instant.MIN),
                time(options, "valid-before", Instant.MAX));
        if (!signer.validAfter.isBefore(signer.validBefore))
            throw new IllegalArgumentException("valid-before is not later than valid-after");
        return signer;
    }

    boolean validAt(Instant time) {
        return !time.isBefore(validAfter) && !time.isAfter(validBefore);
    }

    private static Map<String, String> options(String text) {
        Map<String, String> options = new HashMap<>();
        Matcher option = OPTION.matcher(text);
        for (int at = 0; at < text.length(); at = option.end()) {
            if (!option.region(at, text.length()).lookingAt()) {
                throw new IllegalArgumentException(
                        text.toLowerCase(Locale.ROOT).contains("cert-authority")
                                ? "cert-authority is not supported; list the signers' own keys"
                                : "the options are namespaces, valid-after and valid-before, each with a value in double quotes");
            }
            String name = option.group(1).toLowerCase(Locale.ROOT);
            if (options.put(name, option.group(2)) != null)
                throw new IllegalArgumentException(name + " is given twice");
        }
        return options;
    }

    private static String key(String type, String encoded) {
        if (type.contains("-cert-") || type.equals("ssh-dss"))
            throw new IllegalArgumentException("certificates and DSA keys are not supported");
        byte[] wire;
        boolean weak;
        try {
            wire = Base64.getDecoder().decode(encoded);
            var in = new ByteArrayBuffer(wire);
            weak = in.getRawPublicKey() instanceof RSAPublicKey rsa
                    && rsa.getModulus().bitLength() < 2048;
            if (in.available() > 0 || !new ByteArrayBuffer(wire).getString().equals(type)) throw new IOException();
        } catch (IOException | RuntimeException e) {
            throw new IllegalArgumentException("the key is cut short, mistyped, or not of the type before it", e);
        }
        if (weak) throw new IllegalArgumentException("an RSA key needs 2048 bits or more");
        return Base64.getEncoder().encodeToString(wire);
    }

    /**
     * Returns whether a list of patterns, with {@code *} and {@code ?}, matches Git's namespace. A negated pattern that
     * matches overrules the rest.
     */
    private static boolean admitsGit(String patterns) {
        boolean admitted = false;
        for (String pattern : patterns.split(",", -1)) {
            boolean negated = pattern.startsWith("!");
            String regex = Pattern.quote(pattern.substring(negated ? 1 : 0))
                    .replace("*", "\\E.*\\Q")
                    .replace("?", "\\E.\\Q");
            if (!SshSignature.NAMESPACE.matches(regex)) continue;
            if (negated) return false;
            admitted = true;
        }
        return admitted;
    }

    private static Instant time(Map<String, String> options, String name, Instant otherwise) {
        String text = options.get(name);
        if (text == null) return otherwise;
        String advice = name + " takes a time as YYYYMMDD[HHMM[SS]], with Z for UTC";
        Matcher time = TIME.matcher(text);
        if (!time.matches()) throw new IllegalArgumentException(advice);
        try {
            return LocalDateTime.parse((time.group(1) + "000000").substring(0, 14), DIGITS)
                    .atZone(time.group(2) == null ? ZoneId.systemDefault() : ZoneOffset.UTC)
                    .toInstant();
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(advice, e);
        }
    }
}
