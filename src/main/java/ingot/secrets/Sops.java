package ingot.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Decrypts the values of one SOPS file, and checks its MAC. Give every value to {@link #open} or {@link #pass} in the
 * file's order, and then call {@link #intact}.
 */
public final class Sops {
    private static final Pattern VALUE = Pattern.compile(
            "ENC\\[AES256_GCM,data:([^,]+),iv:([^,]+),tag:([^,]+),type:(str|bytes|int|float|bool|time|comment)]");

    /** sops hashes these bytes first under {@code mac_only_encrypted}, so that switching that on breaks the MAC. */
    private static final byte[] ONLY_ENCRYPTED =
            HexFormat.of().parseHex("8a3fd2ad54ce66527b1034f3d147be0b0b975b3bf44f72c6fdadec8176f27d69");

    private static final int KEY_BYTES = 32;
    private static final int TAG_BITS = 128;

    private final SecretKeySpec dataKey;
    private final boolean macOnlyEncrypted;
    private final MessageDigest hash;
    private boolean damaged;

    private Sops(byte[] dataKey, boolean macOnlyEncrypted) {
        this.dataKey = new SecretKeySpec(dataKey, "AES");
        this.macOnlyEncrypted = macOnlyEncrypted;
        try {
            hash = MessageDigest.getInstance("SHA-512");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
        if (macOnlyEncrypted) hash.update(ONLY_ENCRYPTED);
    }

    /** Starts on a file, with the first of its armored data keys that {@code key} can decrypt. */
    public static Sops unlock(List<String> dataKeys, boolean macOnlyEncrypted, Decrypter key) throws Age.Failure {
        Age.Failure failure = null;
        for (String armored : dataKeys) {
            try {
                byte[] dataKey = key.decrypt(armored);
                if (dataKey.length != KEY_BYTES) throw new Age.Failure("its data key has the wrong length");
                return new Sops(dataKey, macOnlyEncrypted);
            } catch (Age.Failure e) {
                // Other recipients' copies are expected to fail, so any other failure is the one to report.
                if (failure == null || !e.otherKey) failure = e;
            }
        }
        throw failure == null ? new Age.Failure("it has no age recipient") : failure;
    }

    /** Adds a value that is not encrypted to the MAC, if the MAC covers such values. */
    public void pass(String plain) {
        if (!macOnlyEncrypted) hash.update(plain.getBytes(UTF_8));
    }

    /**
     * Returns the value as {@code sops decrypt} prints it, or null for a comment or a value that was changed or moved.
     */
    public @Nullable String open(List<String> path, String encrypted) {
        byte[] plain = decrypt(encrypted, String.join(":", path) + ":");
        damaged |= plain == null;
        // A comment in a list is stored as one of its items, and the MAC covers no comment.
        if (plain == null || encrypted.endsWith("type:comment]")) return null;
        hash.update(plain);
        String text = new String(plain, UTF_8);
        // The type is not authenticated, so it must not decide how any other text is read.
        boolean bool = encrypted.endsWith("type:bool]") && (text.equals("True") || text.equals("False"));
        return bool ? text.toLowerCase(Locale.ROOT) : text;
    }

    /** Returns whether the file is unchanged since sops wrote it. No value may be used until this has returned true. */
    public boolean intact(String mac, String lastModified) {
        byte[] seen = HexFormat.of().withUpperCase().formatHex(hash.digest()).getBytes(UTF_8);
        byte[] stored = decrypt(mac, lastModified);
        return !damaged && stored != null && MessageDigest.isEqual(seen, stored);
    }

    private byte @Nullable [] decrypt(String encrypted, String context) {
        Matcher parts = VALUE.matcher(encrypted);
        if (!parts.matches()) return null;
        Base64.Decoder base64 = Base64.getDecoder();
        try {
            byte[] tag = base64.decode(parts.group(3));
            if (tag.length * Byte.SIZE != TAG_BITS) return null;
            Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
            cipher.init(Cipher.DECRYPT_MODE, dataKey, new GCMParameterSpec(TAG_BITS, base64.decode(parts.group(2))));
            cipher.updateAAD(context.getBytes(UTF_8));
            return cipher.doFinal(Arrays.concatenate(base64.decode(parts.group(1)), tag));
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            return null;
        }
    }
}
