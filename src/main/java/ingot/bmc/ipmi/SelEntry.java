package ingot.bmc.ipmi;

import ingot.bmc.Diagnosis;
import io.vertx.core.buffer.Buffer;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decodes a 16-byte entry of the system event log (SEL) into readable text. */
final class SelEntry {
    private static final int SYSTEM_EVENT = 0x02;
    private static final int FIRST_WITHOUT_TIME = 0xe0;
    private static final int SENSOR_SPECIFIC = 0x6f;
    /** Timestamps up to this value count from the BMC's start, because its clock had not been set yet. */
    private static final long LAST_RELATIVE_TIME = 0x20000000;

    private SelEntry() {}

    static Diagnosis.Event decode(Buffer entry) {
        int type = entry.getUnsignedByte(2);
        String time = type < FIRST_WITHOUT_TIME ? time(entry.getUnsignedIntLE(3)) : null;
        if (type != SYSTEM_EVENT) {
            String bytes = HexFormat.of().formatHex(entry.getBytes(type < FIRST_WITHOUT_TIME ? 7 : 3, 16));
            return new Diagnosis.Event(time, null, "Vendor record 0x%02x: %s".formatted(type, bytes));
        }
        int sensorType = entry.getUnsignedByte(10);
        int eventType = entry.getByte(12) & 0x7f;
        int offset = entry.getByte(13) & 0xf;
        boolean cleared = entry.getByte(12) < 0;
        Optional<SelWords.State> state = eventType == SENSOR_SPECIFIC
                ? SelWords.specific(sensorType, offset)
                : SelWords.generic(eventType, offset);
        String message = "%s (sensor 0x%02x): %s%s"
                .formatted(
                        SelWords.sensor(sensorType),
                        entry.getUnsignedByte(11),
                        state.map(SelWords.State::words).orElse("event 0x%02x, state %d".formatted(eventType, offset)),
                        cleared ? " (cleared)" : "");
        return new Diagnosis.Event(
                time, state.map(known -> cleared ? "OK" : known.severity()).orElse(null), message);
    }

    private static @Nullable String time(long seconds) {
        return seconds <= LAST_RELATIVE_TIME || seconds == 0xffffffffL
                ? null
                : Instant.ofEpochSecond(seconds).toString();
    }
}
