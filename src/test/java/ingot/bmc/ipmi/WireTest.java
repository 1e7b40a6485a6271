package ingot.bmc.ipmi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import ingot.bmc.ipmi.wire.Bytes;
import ingot.bmc.ipmi.wire.Codec;
import ingot.bmc.ipmi.wire.Command;
import ingot.bmc.ipmi.wire.Message;
import ingot.bmc.ipmi.wire.Packet;
import ingot.bmc.ipmi.wire.Rakp;
import ingot.bmc.ipmi.wire.SolStream;
import ingot.bmc.ipmi.wire.Suite;
import ingot.harness.Noise;
import ingot.simulator.ipmi.Bench;
import io.vertx.core.buffer.Buffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tests IPMI's framing, signing, replay protection and serial stream, without a BMC. */
class WireTest {
    private static Rakp keys(Suite suite) {
        Buffer random = Buffer.buffer(new byte[16]);
        return new Rakp(suite, Bench.LOGIN, Bytes.of(0x14, 0), 1, 2, random, random, random);
    }

    @ParameterizedTest
    @EnumSource(Suite.class)
    void onlyAnIntactPacketFromThePeerIsBelieved(Suite suite) {
        Codec client = keys(suite).clientCodec();
        Codec bmc = keys(suite).bmcCodec();
        for (int seed = 0; seed < 2000; seed++) {
            Random random = new Random(seed);
            Buffer payload = Noise.bytes(random, 70);
            Buffer datagram = bmc.encode(Packet.IPMI, payload);
            // The RMCP sequence number in the third byte has no meaning and isn't signed, so damage to it is exempt.
            Buffer damaged = Noise.damage(random, datagram);
            if (damaged.length() < 3 || damaged.getByte(2) == datagram.getByte(2)) {
                assertEquals(Optional.empty(), client.decode(damaged), "seed " + seed);
            }
            assertEquals(
                    Optional.empty(),
                    client.decode(Codec.PLAIN.encode(Packet.IPMI, payload).setIntLE(6, 1)));
            assertEquals(Optional.empty(), client.decode(client.encode(Packet.IPMI, payload)), "its own packet");
            assertEquals(Optional.of(payload), client.decode(datagram).map(Packet::payload), "seed " + seed);
        }
    }

    @Test
    void packetIsBelievedOnceAndNotLongAfterItsTime() {
        Codec client = keys(Suite.SHA256).clientCodec();
        Codec bmc = keys(Suite.SHA256).bmcCodec();
        List<Buffer> sent = Stream.generate(() -> bmc.encode(Packet.IPMI, Bytes.of(1)))
                .limit(50)
                .toList();
        assertEquals(
                List.of(1, 0, 3, 2, 40, 9, 39),
                Stream.of(1, 1, 0, 3, 0, 2, 1, 40, 8, 9, 9, 39, 40, 3)
                        .filter(index -> client.decode(sent.get(index)).isPresent())
                        .toList());
    }

    @Test
    void damagedMessageIsNeverTakenForTheRealOne() {
        for (int seed = 0; seed < 5000; seed++) {
            Random random = new Random(seed);
            Message message = Message.request(Command.GET_SEL_ENTRY, seed, Noise.bytes(random, 20));
            int type = random.nextBoolean() ? Packet.IPMI : Packet.IPMI_1_5;
            Function<Buffer, Optional<Message>> read =
                    datagram -> Packet.parse(datagram).map(Packet::payload).flatMap(Message::parse);
            assertEquals(Optional.of(message), read.apply(Codec.PLAIN.encode(type, message.encode())));
            assertNotEquals(
                    Optional.of(message), read.apply(Codec.PLAIN.encode(type, Noise.damage(random, message.encode()))));
            assertEquals(Optional.empty(), read.apply(Noise.bytes(random, 60)), "seed " + seed);
        }
    }

    @Test
    void serialStreamResendsWhatWasNotTakenAndDeliversNothingTwice() {
        try (Bench bench = new Bench()) {
            List<Buffer> sent = new ArrayList<>();
            StringBuilder shown = new StringBuilder();
            SolStream stream = new SolStream(
                    bench.vertx,
                    Duration.ofHours(1).toMillis(),
                    4,
                    sent::add,
                    text -> shown.append(new String(text, UTF_8)));
            stream.write(Buffer.buffer("abcdef"));
            stream.receive(new Packet(Packet.SOL, 1, 1, sol(0, 1, 3, "")));
            stream.receive(new Packet(Packet.SOL, 1, 2, sol(1, 0, 0, "x")));
            stream.receive(new Packet(Packet.SOL, 1, 4, sol(1, 0, 0, "xy")));
            stream.receive(new Packet(Packet.SOL, 1, 5, sol(2, 0, 0, "z")));
            stream.receive(new Packet(Packet.SOL, 1, 3, sol(1, 0, 0, "x")));
            stream.receive(new Packet(Packet.SOL, 1, 6, Bytes.of(3)));
            assertEquals("xyz", shown.toString());
            assertEquals(
                    List.of(
                            sol(1, 0, 0, "abcd"),
                            sol(2, 0, 0, "def"),
                            sol(0, 1, 1, ""),
                            sol(0, 1, 2, ""),
                            sol(0, 2, 1, "")),
                    sent);
        }
    }

    private static Buffer sol(int number, int acknowledges, int accepted, String text) {
        return Bytes.of(number, acknowledges, accepted, 0).appendString(text);
    }
}
