package ingot.bmc.ipmi.wire;

import ingot.secrets.Credentials;
import io.vertx.core.buffer.Buffer;

/**
 * Computes the proofs and the session keys of the RAKP key exchange, from the values that both sides have sent.
 *
 * @param identity the requested role, the length of the user name, and the user name
 */
public record Rakp(
        Suite suite,
        Credentials credentials,
        Buffer identity,
        int clientId,
        int bmcId,
        Buffer clientRandom,
        Buffer bmcRandom,
        Buffer bmcGuid) {
    public static final int MAX_NAME = 16;
    public static final int MAX_PASSWORD = 20;

    public static final int OK = 0x00;
    public static final int NO_FREE_SESSION = 0x01;
    public static final int INVALID_SESSION = 0x02;
    public static final int INVALID_ROLE = 0x09;
    public static final int UNAUTHORIZED_ROLE = 0x0a;
    public static final int UNAUTHORIZED_NAME = 0x0d;
    public static final int INVALID_PROOF = 0x0f;
    public static final int NO_SUITE_MATCHES = 0x11;

    /** Returns the eight bytes with which most handshake messages begin. */
    public static Buffer header(int tag, int status, int sessionId) {
        return Bytes.of(tag, status, 0, 0).appendIntLE(sessionId);
    }

    /** Returns the proof in RAKP message 2 that the BMC knows the password. */
    public Buffer bmcProof() {
        return suite.hmac(password(), id(clientId), id(bmcId), clientRandom, bmcRandom, bmcGuid, identity);
    }

    /** Returns the proof in RAKP message 3 that the client knows the password. */
    public Buffer clientProof() {
        return suite.hmac(password(), bmcRandom, id(clientId), identity);
    }

    /** Returns the proof in RAKP message 4 that the BMC has the same session key. */
    public Buffer confirmation() {
        return suite.sign(sessionKey(), clientRandom, id(bmcId), bmcGuid);
    }

    public Codec clientCodec() {
        return new SecureCodec(suite, sessionKey(), clientId, bmcId);
    }

    public Codec bmcCodec() {
        return new SecureCodec(suite, sessionKey(), bmcId, clientId);
    }

    private Buffer sessionKey() {
        return suite.hmac(password(), clientRandom, bmcRandom, identity);
    }

    private Buffer password() {
        return Buffer.buffer(new byte[MAX_PASSWORD]).setBuffer(0, Buffer.buffer(credentials.password()));
    }

    private static Buffer id(int sessionId) {
        return Buffer.buffer().appendIntLE(sessionId);
    }
}
