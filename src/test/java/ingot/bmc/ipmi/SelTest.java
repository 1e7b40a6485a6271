package ingot.bmc.ipmi;

import static ingot.simulator.ipmi.Bench.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import ingot.bmc.Diagnosis;
import ingot.bmc.ipmi.wire.Bytes;
import ingot.bmc.ipmi.wire.Code;
import ingot.bmc.ipmi.wire.Command;
import ingot.harness.Fuzz;
import ingot.harness.Noise;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Tests the reading and decoding of the IPMI system event log. */
class SelTest {
    private int asked;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    0100 02 00f15365 2000 04 0c 01 6f a1ffff | 2023-11-14T22:13:20Z | Critical | Memory (sensor 0x01): uncorrectable ECC error
                    0100 02 10000000 2000 04 01 30 01 575a55 | | Warning  | Temperature (sensor 0x30): rose above the warning limit
                    0100 02 ffffffff 2000 04 08 62 ef 03ffff | | OK       | Power supply (sensor 0x62): input lost (cleared)
                    0100 02 00000000 2000 04 04 10 0b 01ffff | | Critical | Fan (sensor 0x10): redundancy lost
                    0100 02 00000000 2000 04 23 10 6f 08ffff | | Warning  | Watchdog (sensor 0x10): interrupt
                    0100 02 00000000 2000 04 c1 10 70 02ffff | |          | Sensor type 0xc1 (sensor 0x10): event 0x70, state 2
                    0100 e0 00f15365 0102 03 04 05 06 070809 | |          | Vendor record 0xe0: 00f15365010203040506070809
                    """)
    void putsAnEntryIntoWords(String hex, String time, String severity, String message) {
        Buffer entry = Buffer.buffer(HexFormat.of().parseHex(hex.replace(" ", "")));
        assertEquals(new Diagnosis.Event(time, severity, message), SelEntry.decode(entry));
    }

    static Stream<Arguments> logs() {
        return Stream.of(
                arguments("an empty log", IntStream.empty(), 1),
                arguments("a short log", IntStream.rangeClosed(1, 4), 5),
                arguments("a long log is read from near its end", IntStream.rangeClosed(1, 3000), 13),
                arguments(
                        "so is one numbered in steps",
                        IntStream.rangeClosed(0, 500).map(n -> 4 + 20 * n),
                        13),
                arguments(
                        "one with gaps is read whole",
                        IntStream.rangeClosed(1, 250).map(n -> n * n),
                        270),
                arguments(
                        "so is one whose numbers went round",
                        IntStream.range(0, 400).map(n -> (n + 5) % 400 + 1),
                        420));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("logs")
    void findsTheLatestTenEntries(String situation, IntStream numbers, int mostCommands) {
        List<Integer> ids = numbers.boxed().toList();
        assertEquals(
                ids.stream()
                        .skip(Math.max(0, ids.size() - 10))
                        .map(id -> SelEntry.decode(entry(id)))
                        .toList(),
                latest(log(ids)));
        assertTrue(asked <= mostCommands, asked + " commands");
    }

    @Test
    void logWhoseLinksRunInACircleGivesItsLastEntry() {
        CommandSender circular = (command, data) -> Future.succeededFuture(new IpmiReply(
                command,
                Code.OK,
                command == Command.GET_SEL_INFO
                        ? Bytes.of(0x51, 20, 0)
                        : Bytes.of(7, 0).appendBuffer(entry(7))));
        assertEquals(List.of(SelEntry.decode(entry(7))), latest(circular));
    }

    @Test
    void noLogMakesTheReaderFail() {
        Fuzz.run("SEL", 3000, random -> {
            CommandSender noise = (command, data) -> {
                Buffer answer =
                        Noise.exactly(random, 18).setByte(4, (byte) (random.nextBoolean() ? 2 : random.nextInt()));
                if (random.nextInt(4) == 0) answer.setShort(0, (short) -1);
                return Future.succeededFuture(new IpmiReply(
                        command, Code.OK, random.nextInt(8) == 0 ? Noise.mutate(random, answer) : answer));
            };
            Future<List<Diagnosis.Event>> events = new SelReader(noise).latest();
            assertTrue(events.succeeded() && events.result().size() <= 10, () -> String.valueOf(events.cause()));
            return !events.result().isEmpty();
        });
    }

    private static List<Diagnosis.Event> latest(CommandSender log) {
        return await(new SelReader(log).latest().toCompletionStage());
    }

    private static Buffer entry(int id) {
        return Bytes.of(id, id >> 8, 0xe0, id, id >> 8).appendBytes(new byte[11]);
    }

    private CommandSender log(List<Integer> ids) {
        return (command, data) -> {
            asked++;
            Buffer answer = Bytes.of(Code.OK, 0x51, ids.size(), ids.size() >> 8);
            if (command == Command.GET_SEL_ENTRY) {
                int id = (data[2] & 0xff) | data[3] << 8;
                int at = id == 0 ? 0 : id == 0xffff ? ids.size() - 1 : ids.indexOf(id);
                int next = at + 1 < ids.size() ? ids.get(at + 1) : 0xffff;
                answer = at < 0
                        ? Bytes.of(Code.NOT_PRESENT)
                        : Bytes.of(Code.OK, next, next >> 8).appendBuffer(entry(ids.get(at)));
            }
            return Future.succeededFuture(IpmiReply.of(command, answer));
        };
    }
}
