package ingot.simulator.ipmi;

import ingot.bmc.ipmi.wire.Bytes;
import ingot.bmc.ipmi.wire.Code;
import io.vertx.core.buffer.Buffer;
import java.util.List;

/**
 * Serves the event log and the sensor data repository, which IPMI reads in the same way. Each record begins with its
 * id.
 */
final class RecordRepository {
    /**
     * The repository has one record, which locates the BMC itself, because ipmitool takes an empty repository for
     * broken.
     */
    static final List<Buffer> SENSOR_DATA =
            List.of(Bytes.of(1, 0, 0x51, 0x12, 14, 0x20, 0, 0, 0x86, 0, 0, 0, 0x06, 1, 0, 0xc3)
                    .appendString("BMC"));

    private static final int FIRST = 0x0000;
    private static final int LAST = 0xffff;

    private RecordRepository() {}

    static Buffer info(List<Buffer> records) {
        return Bytes.of(Code.OK, 0x51, records.size(), records.size() >> 8, 0xff, 0xff)
                .appendBytes(new byte[9]);
    }

    static Buffer read(List<Buffer> records, Buffer request) {
        int id = request.getUnsignedShortLE(2);
        for (int i = 0; i < records.size(); i++) {
            Buffer record = records.get(i);
            boolean last = i == records.size() - 1;
            if (id == FIRST || id == record.getUnsignedShortLE(0) || (id == LAST && last)) {
                int next = last ? LAST : records.get(i + 1).getUnsignedShortLE(0);
                int start = request.getUnsignedByte(4);
                if (start > record.length()) return Bytes.of(Code.OUT_OF_RANGE);
                int length = Math.min(request.getUnsignedByte(5), record.length() - start);
                return Bytes.of(Code.OK, next, next >> 8).appendBuffer(record, start, length);
            }
        }
        return Bytes.of(Code.NOT_PRESENT);
    }
}
