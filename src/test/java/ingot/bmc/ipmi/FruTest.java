package ingot.bmc.ipmi;

import static ingot.simulator.ipmi.Bench.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import ingot.bmc.ipmi.wire.Bytes;
import ingot.bmc.ipmi.wire.Code;
import ingot.bmc.ipmi.wire.Command;
import ingot.harness.Fuzz;
import ingot.harness.Noise;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Tests the reading of FRU data from sound, damaged and slow devices. */
class FruTest {
    private static final Buffer NO_AREA = Buffer.buffer();

    static Stream<Arguments> devices() {
        Buffer board = board("Boards Inc", "B1", "BOARD-1");
        Buffer damaged = product("Acme", "R1", "S123").setByte(5, (byte) 'x');
        return Stream.of(
                arguments(
                        "the product area wins",
                        image(board, product("Acme", "R1", "S123")),
                        new Fru("Acme", "R1", "S123")),
                arguments(
                        "the board gives names, but no serial",
                        image(board, NO_AREA),
                        new Fru("Boards Inc", "B1", null)),
                arguments(
                        "blank fields are holes",
                        image(NO_AREA, product("Acme", "    ", "\0\0")),
                        new Fru("Acme", null, null)),
                arguments(
                        "control characters are dropped",
                        image(NO_AREA, product("A\033[2J", "R1\n", "S1")),
                        new Fru("A [2J", "R1", "S1")),
                arguments("a damaged area says nothing", image(NO_AREA, damaged), Fru.NONE),
                arguments("an erased device says nothing", Buffer.buffer(new byte[64]), Fru.NONE),
                arguments(
                        "packed ASCII and BCD are read",
                        image(
                                NO_AREA,
                                area(Bytes.of(1, 0, 0, 0x83, 0x29, 0xdc, 0xa6, 0xc0, 0xc0, 0xc0, 0x42, 0x12, 0xb3))),
                        new Fru("IPMI", null, "12-3")));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("devices")
    void reads(String situation, Buffer image, Fru expected) {
        assertEquals(expected, read(device(image, 1, 255)));
    }

    @Test
    void readsADeviceThatIsAddressedInWordsAndGivesLittleAtATime() {
        Buffer image = image(NO_AREA, product("Acme Computer Company", "Rack Server One", "S123"));
        assertEquals(new Fru("Acme Computer Company", "Rack Server One", "S123"), read(device(image, 2, 8)));
    }

    @Test
    void noDeviceMakesTheReaderFail() {
        Fuzz.run("FRU", 3000, random -> {
            // The areas need correct checksums, or the reader would never look at their fields.
            Buffer image = image(area(Noise.bytes(random, 60)), area(Noise.bytes(random, 60)));
            CommandSender device =
                    device(random.nextBoolean() ? image : Noise.mutate(random, image), 1 + random.nextInt(2), 255);
            Future<Fru> fru = new FruReader((command, data) -> random.nextInt(20) == 0
                            ? Future.succeededFuture(new IpmiReply(command, Code.OK, Noise.bytes(random, 40)))
                            : device.ask(command, data))
                    .read();
            assertTrue(fru.succeeded(), () -> String.valueOf(fru.cause()));
            assertFalse(fru.result().toString().chars().anyMatch(Character::isISOControl));
            return !fru.result().equals(Fru.NONE);
        });
    }

    @Test
    void readsTheLongestAreaFromADeviceThatGivesOneByteAtATime() {
        Buffer longest = area(Bytes.of(1, 0, 0, 0xc2, 'A', 'c', 0xc2, 'R', '1').appendBytes(new byte[2024]));
        CommandSender device = device(image(NO_AREA, longest), 1, 255);
        // The answers come later, as they do from a socket.
        Queue<Runnable> answers = new ArrayDeque<>();
        Future<Fru> fru = new FruReader((command, data) -> Future.future(answer -> answers.add(() -> {
                    if (command == Command.READ_FRU_DATA) data[3] = 1;
                    device.ask(command, data).onComplete(answer);
                })))
                .read();
        while (!answers.isEmpty()) answers.remove().run();

        assertEquals(new Fru("Ac", "R1", null), fru.result(), () -> String.valueOf(fru.cause()));
    }

    private static Fru read(CommandSender device) {
        return await(new FruReader(device).read().toCompletionStage());
    }

    private static CommandSender device(Buffer image, int unit, int mostBytes) {
        return (command, data) -> {
            Buffer answer = Bytes.of(Code.OK, image.length(), image.length() >> 8, unit - 1);
            if (command == Command.READ_FRU_DATA) {
                int start = Math.min(((data[1] & 0xff) | data[2] << 8) * unit, image.length());
                int length = Math.min(data[3] * unit, image.length() - start);
                answer = length > mostBytes
                        ? Bytes.of(Code.CANNOT_RETURN_SO_MUCH)
                        : Bytes.of(Code.OK, length / unit).appendBuffer(image, start, length);
            }
            return Future.succeededFuture(IpmiReply.of(command, answer));
        };
    }

    static Buffer image(Buffer board, Buffer product) {
        int boardAt = board.length() == 0 ? 0 : 1;
        int productAt = product.length() == 0 ? 0 : 1 + board.length() / 8;
        return Bytes.withChecksum(Bytes.of(1, 0, 0, boardAt, productAt, 0, 0))
                .appendBuffer(board)
                .appendBuffer(product);
    }

    static Buffer board(String manufacturer, String name, String serial) {
        return area(Bytes.of(1, 0, 0, 0, 0, 0), manufacturer, name, serial);
    }

    static Buffer product(String manufacturer, String name, String serial) {
        return area(Bytes.of(1, 0, 0), manufacturer, name, "part", "v1", serial);
    }

    private static Buffer area(Buffer start, String... fields) {
        for (String field : fields)
            start.appendByte((byte) (0xc0 | field.length())).appendString(field);
        start.appendByte((byte) 0xc1);
        start.appendBytes(new byte[7 - start.length() % 8]);
        return Bytes.withChecksum(start.setByte(1, (byte) (start.length() / 8 + 1)));
    }
}
