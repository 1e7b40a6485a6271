package ingot.git.trust;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.Date;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.bouncycastle.openpgp.PGPException;
import org.bouncycastle.openpgp.PGPSignature;
import org.bouncycastle.openpgp.api.OpenPGPCertificate;
import org.bouncycastle.openpgp.api.OpenPGPCertificate.OpenPGPComponentKey;
import org.bouncycastle.openpgp.api.OpenPGPDetachedSignatureProcessor;
import org.bouncycastle.openpgp.api.OpenPGPKeyReader;
import org.bouncycastle.openpgp.api.OpenPGPSignature.OpenPGPDocumentSignature;
import org.jspecify.annotations.Nullable;

/** The allowed OpenPGP keys. No keyring is read. */
@SuppressWarnings("JavaUtilDate") // Bouncy Castle takes no other.
final class PgpSigners {
    static final String SIGNATURE = "-----BEGIN PGP SIGNATURE-----";
    static final String BEGIN = "-----BEGIN PGP PUBLIC KEY BLOCK-----";
    static final String END = "-----END PGP PUBLIC KEY BLOCK-----";

    private final Map<String, OpenPGPCertificate> keys = new LinkedHashMap<>();

    /** Adds the keys of an armored block, or throws an {@link IllegalArgumentException} that says what is wrong. */
    void add(String armored) {
        String advice = "this block contains no OpenPGP public key that can be read; make it with gpg --export --armor";
        try {
            List<OpenPGPCertificate> found = new OpenPGPKeyReader().parseCertificates(armored);
            if (found.isEmpty()) throw new IOException(advice);
            for (OpenPGPCertificate key : found) {
                // A revocation counts even if an older copy of the key is listed too.
                String fingerprint = HexFormat.of().withUpperCase().formatHex(key.getFingerprint());
                OpenPGPCertificate other = keys.get(fingerprint);
                keys.put(fingerprint, other == null ? key : OpenPGPCertificate.join(other, key));
            }
        } catch (IOException | PGPException | RuntimeException e) {
            throw new IllegalArgumentException(advice, e);
        }
    }

    boolean isEmpty() {
        return keys.isEmpty();
    }

    /** Returns why the signature does not count, or null if it does. */
    @Nullable
    String objection(CommitSignature signature, Instant now) {
        String unknown = "has an OpenPGP signature that no allowed key verifies";
        try {
            var processor = new OpenPGPDetachedSignatureProcessor()
                    .addSignatures(new ByteArrayInputStream(signature.armor().getBytes(ISO_8859_1)))
                    // The signer's clock may be ahead.
                    .verifyNotAfter(new Date(Long.MAX_VALUE));
            keys.values().forEach(processor::addVerificationCertificate);
            for (OpenPGPDocumentSignature each : processor.process(new ByteArrayInputStream(signature.payload()))) {
                if (!each.isTestedCorrect() || each.getSignature().getSignatureType() != PGPSignature.BINARY_DOCUMENT)
                    continue;
                Date expiry = each.getExpirationTime();
                if (expiry != null && expiry.toInstant().isBefore(now)) return "has a signature that has expired";
                if (maySign(each.getIssuer(), Date.from(now))) return null;
                return "is signed by the OpenPGP key %s, which has expired, is revoked or may not sign"
                        .formatted(HexFormat.of()
                                .withUpperCase()
                                .formatHex(each.getIssuer().getPGPPublicKey().getFingerprint()));
            }
            return unknown;
        } catch (IOException | RuntimeException malformed) {
            return unknown;
        }
    }

    private static boolean maySign(OpenPGPComponentKey key, Date now) {
        return key.isSigningKey(now)
                && Stream.of(key, key.getCertificate().getPrimaryKey()).allMatch(each -> {
                    if (!each.isBoundAt(now) || each.getPGPPublicKey().hasRevocation()) return false;
                    Date expiry = each.getKeyExpirationDateAt(now);
                    return expiry == null || expiry.after(now);
                });
    }
}
