package ingot.bmc.ipmi.wire;

import io.vertx.core.buffer.Buffer;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.Optional;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Signs and encrypts packets for one end of a session. It decodes only packets that are signed, encrypted, not replayed
 * and addressed to this end. Only one thread at a time may use it.
 */
final class SecureCodec implements Codec {
    private static final int SIGNED_AND_ENCRYPTED = 0xc0;
    private static final int BLOCK = 16;

    private final Suite suite;
    private final Mac signer;
    private final Cipher cipher;
    private final SecretKeySpec cipherKey;
    private final int ownId;
    private final int peerId;
    private final ReplayWindow received = new ReplayWindow();
    private int sent;

    SecureCodec(Suite suite, Buffer sessionKey, int ownId, int peerId) {
        this.suite = suite;
        this.signer = suite.mac(derive(suite, sessionKey, 1));
        this.cipherKey = new SecretKeySpec(derive(suite, sessionKey, 2).getBytes(0, BLOCK), "AES");
        this.ownId = ownId;
        this.peerId = peerId;
        try {
            this.cipher = Cipher.getInstance("AES/CBC/NoPadding");
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has AES-CBC", e);
        }
    }

    private static Buffer derive(Suite suite, Buffer sessionKey, int number) {
        // BMCs use a constant of 20 bytes even with SHA-256.
        byte[] constant = new byte[20];
        Arrays.fill(constant, (byte) number);
        return suite.hmac(sessionKey, Buffer.buffer(constant));
    }

    @Override
    public Buffer encode(int type, Buffer payload) {
        Buffer datagram = new Packet(type | SIGNED_AND_ENCRYPTED, peerId, ++sent, encrypt(payload)).encode();
        // A payload of whole cipher blocks always needs two bytes of padding. The count of those bytes and the "next
        // header" field follow.
        datagram.appendBuffer(Bytes.of(0xff, 0xff, 2, 7));
        return datagram.appendBuffer(signature(datagram));
    }

    @Override
    public Optional<Packet> decode(Buffer datagram) {
        int signed = datagram.length() - suite.signatureLength;
        if (signed < Packet.RMCP_LENGTH) return Optional.empty();
        Buffer body = datagram.getBuffer(0, signed);
        return Packet.parse(body)
                .filter(packet -> packet.sessionId() == ownId)
                .filter(packet -> (packet.type() & SIGNED_AND_ENCRYPTED) == SIGNED_AND_ENCRYPTED)
                .filter(packet -> Bytes.same(Bytes.from(datagram, signed), signature(body)))
                .filter(packet -> received.admit(packet.sequence()))
                .flatMap(packet -> decrypt(packet.payload())
                        .map(clear ->
                                new Packet(packet.type() & ~SIGNED_AND_ENCRYPTED, ownId, packet.sequence(), clear)));
    }

    private Buffer signature(Buffer body) {
        byte[] digest = signer.doFinal(body.getBytes(Packet.RMCP_LENGTH, body.length()));
        return Buffer.buffer(Arrays.copyOf(digest, suite.signatureLength));
    }

    private Buffer encrypt(Buffer payload) {
        int padding = BLOCK - 1 - payload.length() % BLOCK;
        Buffer padded = payload.copy();
        for (int i = 1; i <= padding; i++) padded.appendByte((byte) i);
        Buffer iv = Bytes.random(BLOCK);
        return iv.copy().appendBuffer(aes(Cipher.ENCRYPT_MODE, iv, padded.appendByte((byte) padding)));
    }

    private Optional<Buffer> decrypt(Buffer payload) {
        if (payload.length() < 2 * BLOCK || payload.length() % BLOCK != 0) return Optional.empty();
        Buffer padded = aes(Cipher.DECRYPT_MODE, payload.getBuffer(0, BLOCK), Bytes.from(payload, BLOCK));
        int length = padded.length() - 1 - padded.getUnsignedByte(padded.length() - 1);
        return length < 0 ? Optional.empty() : Optional.of(padded.getBuffer(0, length));
    }

    private Buffer aes(int mode, Buffer iv, Buffer blocks) {
        try {
            cipher.init(mode, cipherKey, new IvParameterSpec(iv.getBytes()));
            return Buffer.buffer(cipher.doFinal(blocks.getBytes()));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
