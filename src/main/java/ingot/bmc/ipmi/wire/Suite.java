package ingot.bmc.ipmi.wire;

import io.vertx.core.buffer.Buffer;
import java.security.GeneralSecurityException;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The cipher suites that authenticate, sign and encrypt (with AES-CBC-128). The stronger suite comes first. */
public enum Suite {
    SHA256(17, 3, 4, "HmacSHA256", 32, 16),
    SHA1(3, 1, 1, "HmacSHA1", 20, 12);

    public static final int ALGORITHMS_LENGTH = 24;

    public final int id;
    public final int proofLength;
    public final int signatureLength;
    private final int authentication;
    private final int integrity;
    private final String algorithm;

    Suite(int id, int authentication, int integrity, String algorithm, int proofLength, int signatureLength) {
        this.id = id;
        this.authentication = authentication;
        this.integrity = integrity;
        this.algorithm = algorithm;
        this.proofLength = proofLength;
        this.signatureLength = signatureLength;
    }

    /** Returns the three algorithm records that name this suite when a session is opened. */
    public Buffer algorithms() {
        return Bytes.of(0, 0, 0, 8, authentication, 0, 0, 0, 1, 0, 0, 8, integrity, 0, 0, 0, 2, 0, 0, 8, 1, 0, 0, 0);
    }

    public boolean isNamedBy(Buffer algorithms) {
        return algorithms.getByte(4) == authentication
                && algorithms.getByte(12) == integrity
                && algorithms.getByte(20) == 1;
    }

    Mac mac(Buffer key) {
        try {
            Mac mac = Mac.getInstance(algorithm);
            mac.init(new SecretKeySpec(key.getBytes(), algorithm));
            return mac;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has " + algorithm, e);
        }
    }

    Buffer hmac(Buffer key, Buffer... parts) {
        Mac mac = mac(key);
        for (Buffer part : parts) mac.update(part.getBytes());
        return Buffer.buffer(mac.doFinal());
    }

    Buffer sign(Buffer key, Buffer... parts) {
        return hmac(key, parts).getBuffer(0, signatureLength);
    }
}
