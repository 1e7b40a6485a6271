package ingot.bmc.ipmi.wire;

import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.harness.Fuzz;
import ingot.harness.Noise;
import io.vertx.core.buffer.Buffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Feeds damaged IPMI packets to the decoders. */
class PacketFuzzTest {
    private static final Buffer SESSION_KEY = Buffer.buffer(new byte[20]);
    private static final int SIGNED_AND_ENCRYPTED = 0xc0;

    @Test
    void aPacketOutsideASessionIsDroppedOrSurvivesARoundTrip() {
        Fuzz.run("RMCP+", 3000, random -> {
            Buffer message = message(random);
            int type = Noise.oneOf(random, List.of(Packet.IPMI, Packet.IPMI_1_5, Packet.RAKP_1));
            Optional<Packet> packet = Codec.PLAIN.decode(Noise.mutate(random, Codec.PLAIN.encode(type, message)));
            packet.ifPresent(
                    read -> assertEquals(packet, Packet.parse(read.encode().appendBytes(new byte[2]))));
            packet.ifPresent(PacketFuzzTest::checkMessage);
            return packet.isPresent();
        });
    }

    /** A BMC has the session's keys, so a packet with a valid signature may still contain anything. */
    @Test
    void aPacketWithAValidSignatureIsDroppedOrSurvivesARoundTrip() {
        Fuzz.run("RMCP+, signed", 2000, random -> {
            Suite suite = Noise.oneOf(random, List.of(Suite.values()));
            byte[] ones = new byte[20];
            Arrays.fill(ones, (byte) 1);
            Buffer signingKey = suite.hmac(SESSION_KEY, Buffer.buffer(ones));
            Buffer blocks = Noise.exactly(random, 16 * random.nextInt(20));
            Buffer sound = new Packet(SIGNED_AND_ENCRYPTED, 1, random.nextInt(), blocks).encode();
            Buffer body = random.nextBoolean() ? sound : Noise.mutate(random, sound);
            Buffer covered = Bytes.from(body, Math.min(body.length(), Packet.RMCP_LENGTH));

            Optional<Packet> packet = new SecureCodec(suite, SESSION_KEY, 1, 2)
                    .decode(body.copy().appendBuffer(suite.sign(signingKey, covered)));
            packet.ifPresent(PacketFuzzTest::checkMessage);
            return packet.isPresent();
        });
    }

    private static Buffer message(Random random) {
        Command command = Noise.oneOf(random, List.of(Command.values()));
        return Message.request(command, random.nextInt(), Buffer.buffer())
                .response(Noise.bytes(random, 40))
                .encode();
    }

    private static void checkMessage(Packet packet) {
        Optional<Message> message = Message.parse(packet.payload());
        message.ifPresent(read -> assertEquals(message, Message.parse(read.encode())));
    }
}
