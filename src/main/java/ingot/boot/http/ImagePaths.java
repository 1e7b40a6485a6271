package ingot.boot.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.MessageDigest;
import java.security.interfaces.ECPrivateKey;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * Builds and checks the URL paths of images. Each path ends in a signature, so that a token opens only the image that
 * its attempt was told to write.
 */
public final class ImagePaths {
    static final Pattern FORM = Pattern.compile(
            "/images/(?<attempt>\\p{XDigit}{1,128})/(?<token>\\p{XDigit}{1,128})/(?<sha256>[0-9a-f]{64})/\\p{XDigit}{64}");

    private static final String HMAC = "HmacSHA256";

    private final SecretKeySpec key;

    /** Signs with the TLS key. A daemon that takes over has the same key, and so accepts the same paths. */
    public ImagePaths(KeyPair tlsKey) {
        key = new SecretKeySpec(((ECPrivateKey) tlsKey.getPrivate()).getS().toByteArray(), HMAC);
    }

    public String of(String attempt, String token, String sha256) {
        String path = "/images/" + attempt + "/" + token + "/" + sha256;
        try {
            Mac mac = Mac.getInstance(HMAC);
            mac.init(key);
            return path + "/" + HexFormat.of().formatHex(mac.doFinal(path.getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Returns whether a path that matches {@link #FORM} has the right signature. */
    boolean hasValidSignature(Matcher path) {
        String signed = of(path.group("attempt"), path.group("token"), path.group("sha256"));
        return MessageDigest.isEqual(signed.getBytes(UTF_8), path.group().getBytes(UTF_8));
    }
}
