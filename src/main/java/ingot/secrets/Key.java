package ingot.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import com.exceptionfactory.jagged.bech32.Bech32;
import com.exceptionfactory.jagged.bech32.Bech32Address;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.AlgorithmParameters;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.SecureRandom;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.ECParameterSpec;
import java.security.spec.ECPoint;
import java.security.spec.ECPrivateKeySpec;
import java.security.spec.ECPublicKeySpec;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.crypto.generators.HKDFBytesGenerator;
import org.bouncycastle.crypto.params.HKDFParameters;
import org.bouncycastle.crypto.params.X25519PrivateKeyParameters;

/**
 * The daemon's age identity, and the keys that are derived from it.
 *
 * <p>The derivations are a stored format, whose version is in the salt. Records are signed with the derived keys, and
 * hosts pin the TLS key, so a change would invalidate both.
 */
public final class Key implements Signer, Decrypter {
    private static final String SALT = "ingot/v1";
    private static final String IDENTITY_PREFIX = "AGE-SECRET-KEY-";
    private static final String HMAC = "HmacSHA256";
    private static final String CURVE = "secp256r1";
    private static final int SECRET_BYTES = 32;
    private static final int MAX_FILE_BYTES = 64 * 1024;

    private final byte[] secret;
    private final Map<String, SecretKeySpec> signingKeys = new ConcurrentHashMap<>();

    private Key(byte[] secret) {
        this.secret = secret;
    }

    /** Returns a new key, without storing it. */
    public static Key generate() {
        byte[] secret = new byte[SECRET_BYTES];
        new SecureRandom().nextBytes(secret);
        return new Key(secret);
    }

    /**
     * Reads an identity file, after creating it if there is none.
     *
     * @throws UncheckedIOException with a sentence for the operator, if the file is damaged or can't be read or created
     */
    public static Key loadOrCreate(Path file) {
        return generate().storeIfAbsent(file);
    }

    /** Writes this key unless the file exists, and returns the key that the file then contains. */
    public Key storeIfAbsent(Path file) {
        try {
            if (!Files.exists(file, NOFOLLOW_LINKS)) store(file.toAbsolutePath());
        } catch (IOException e) {
            throw notCreatable(file, e);
        }
        return load(file);
    }

    /** Fails as {@link #storeIfAbsent} would in a folder that can't be written, but leaves no key behind. */
    public static void checkCreatable(Path file) {
        try {
            Files.delete(draftFor(file.toAbsolutePath()));
        } catch (IOException e) {
            throw notCreatable(file, e);
        }
    }

    private static UncheckedIOException notCreatable(Path file, IOException cause) {
        return new UncheckedIOException("Can't create the key file %s: %s.".formatted(file, cause), cause);
    }

    /** Reads an identity file. This fails as {@link #loadOrCreate} does, and also if the file is missing. */
    public static Key load(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return parse(file, in.readNBytes(MAX_FILE_BYTES + 1));
        } catch (IOException e) {
            throw new UncheckedIOException("Can't read the key file %s: %s.".formatted(file, e), e);
        }
    }

    private static Key parse(Path file, byte[] content) {
        if (content.length > MAX_FILE_BYTES) throw damaged(file, "the file is larger than 64 KiB");
        List<String> lines = new String(content, UTF_8)
                .replace("\uFEFF", "")
                .lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .toList();
        if (lines.isEmpty()) throw damaged(file, "the file contains no identity");
        if (!lines.stream().allMatch(line -> line.startsWith(IDENTITY_PREFIX + "1"))) {
            throw damaged(file, "the file has a line that is neither a comment nor an age X25519 identity");
        }
        if (lines.size() > 1) throw damaged(file, "the file contains several identities, and ingot takes one");
        Bech32Address identity;
        try {
            identity = Bech32.getDecoder().decode(lines.get(0));
        } catch (IllegalArgumentException e) {
            // The cause is left out, because the decoder's message may quote the key.
            throw damaged(file, "the identity is cut short or mistyped");
        }
        if (identity.getData().length != SECRET_BYTES) throw damaged(file, "the identity has the wrong length");
        return new Key(identity.getData());
    }

    private static UncheckedIOException damaged(Path file, String why) {
        return new UncheckedIOException(
                "Can't use the key file %s: %s. Restore it from your backup.".formatted(file, why),
                new IOException(why));
    }

    private static Path draftFor(Path file) throws IOException {
        Path dir = requireNonNull(file.getParent());
        if (!Files.isDirectory(dir)) Files.createDirectories(dir);
        return Files.createTempFile(
                dir, ".key", null, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }

    private void store(Path file) throws IOException {
        Path draft = draftFor(file);
        try {
            Files.writeString(draft, "# public key: %s\n%s\n".formatted(recipient(), identity()), WRITE, SYNC);
            // Unlike a rename, a link never replaces a key that another process has just made.
            Files.createLink(file, draft);
        } catch (FileAlreadyExistsException e) {
            // Another process was first, and the caller will read its key.
        } finally {
            Files.delete(draft);
        }
        try (FileChannel entries = FileChannel.open(requireNonNull(file.getParent()))) {
            entries.force(true);
        }
    }

    String identity() {
        return Bech32.getEncoder().encode(IDENTITY_PREFIX, secret).toString();
    }

    /** Returns the public key, {@code age1…}, to which secrets are encrypted. */
    public String recipient() {
        byte[] point =
                new X25519PrivateKeyParameters(secret).generatePublicKey().getEncoded();
        return Bech32.getEncoder().encode("age", point).toString();
    }

    /** Returns the boot service's P-256 key pair, which is the same on every machine that has this identity. */
    public KeyPair bootTlsKey() {
        var curve = CustomNamedCurves.getByName(CURVE);
        // The 128 extra bits make the bias of the reduction negligible (FIPS 186-5, A.2.1).
        BigInteger scalar = new BigInteger(1, derive("boot-tls", 48))
                .mod(curve.getN().subtract(BigInteger.ONE))
                .add(BigInteger.ONE);
        var point = curve.getG().multiply(scalar).normalize();
        try {
            AlgorithmParameters named = AlgorithmParameters.getInstance("EC");
            named.init(new ECGenParameterSpec(CURVE));
            ECParameterSpec spec = named.getParameterSpec(ECParameterSpec.class);
            var affine = new ECPoint(
                    point.getXCoord().toBigInteger(), point.getYCoord().toBigInteger());
            KeyFactory keys = KeyFactory.getInstance("EC");
            return new KeyPair(
                    keys.generatePublic(new ECPublicKeySpec(affine, spec)),
                    keys.generatePrivate(new ECPrivateKeySpec(scalar, spec)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public String sign(String purpose, String text) {
        try {
            Mac mac = Mac.getInstance(HMAC);
            mac.init(signingKeys.computeIfAbsent(purpose, name -> new SecretKeySpec(derive("sign/" + name, 32), HMAC)));
            return HexFormat.of().formatHex(mac.doFinal(text.getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public byte[] decrypt(String armored) throws Age.Failure {
        return Age.decrypt(armored, this);
    }

    private byte[] derive(String info, int length) {
        var hkdf = new HKDFBytesGenerator(new SHA256Digest());
        hkdf.init(new HKDFParameters(secret, SALT.getBytes(UTF_8), info.getBytes(UTF_8)));
        byte[] derived = new byte[length];
        hkdf.generateBytes(derived, 0, length);
        return derived;
    }
}
