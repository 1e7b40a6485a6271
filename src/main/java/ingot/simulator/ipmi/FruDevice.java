package ingot.simulator.ipmi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import ingot.bmc.ipmi.wire.Bytes;
import ingot.bmc.ipmi.wire.Code;
import ingot.bmc.ipmi.wire.Command;
import ingot.status.host.Hardware;
import io.vertx.core.buffer.Buffer;
import java.util.stream.Stream;

/** Simulates a FRU device, whose product area describes the machine. */
final class FruDevice {
    private static final int BLOCK = 8;
    private static final int TEXT = 0xc0;
    private static final int END_OF_FIELDS = 0xc1;
    private static final int MAX_FIELD = 63;

    private FruDevice() {}

    static Buffer respond(Hardware hardware, Command command, Buffer request) {
        if (request.getByte(0) != 0) return Bytes.of(Code.NOT_PRESENT);
        Buffer image = Bytes.withChecksum(Bytes.of(1, 0, 0, 0, 1, 0, 0)).appendBuffer(productArea(hardware));
        if (command == Command.GET_FRU_INVENTORY_AREA_INFO) {
            return Bytes.of(Code.OK, image.length(), image.length() >> 8, 0);
        }
        int start = request.getUnsignedShortLE(1);
        if (start >= image.length()) return Bytes.of(Code.OUT_OF_RANGE);
        int length = Math.min(request.getUnsignedByte(3), image.length() - start);
        return Bytes.of(Code.OK, length).appendBuffer(image, start, length);
    }

    private static Buffer productArea(Hardware hardware) {
        Buffer area = Bytes.of(1, 0, 0);
        // The empty fields are the part number, version, asset tag and file id.
        Stream.of(hardware.manufacturer(), hardware.model(), "", "", hardware.serial(), "", "")
                .forEach(text -> area.appendBuffer(field(requireNonNullElse(text, ""))));
        area.appendByte((byte) END_OF_FIELDS);
        area.appendBytes(new byte[BLOCK - 1 - area.length() % BLOCK]);
        return Bytes.withChecksum(area.setByte(1, (byte) (area.length() / BLOCK + 1)));
    }

    private static Buffer field(String text) {
        // A single character is padded, because its length byte would be read as the end of the fields.
        byte[] bytes = (text.length() == 1 ? text + " " : text).getBytes(ISO_8859_1);
        int length = Math.min(bytes.length, MAX_FIELD);
        return Bytes.of(TEXT | length).appendBytes(bytes, 0, length);
    }
}
