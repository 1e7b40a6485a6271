package ingot.bmc.ipmi.wire;

import io.vertx.core.buffer.Buffer;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads and writes a system GUID in SMBIOS order, in which only the first three fields are little-endian. */
public final class Guid {
    private Guid() {}

    /** Returns the GUID as text, or null if it is all zeros or all ones, which means that none was set. */
    public static @Nullable String read(Buffer bytes) {
        long high = bytes.getUnsignedIntLE(0) << 32
                | (long) bytes.getUnsignedShortLE(4) << 16
                | bytes.getUnsignedShortLE(6);
        long low = bytes.getLong(8);
        return high == low && (low == 0 || low == -1) ? null : new UUID(high, low).toString();
    }

    public static Buffer write(@Nullable String text) {
        UUID uuid = text == null ? new UUID(0, 0) : UUID.fromString(text);
        long high = uuid.getMostSignificantBits();
        return Buffer.buffer()
                .appendIntLE((int) (high >> 32))
                .appendShortLE((short) (high >> 16))
                .appendShortLE((short) high)
                .appendLong(uuid.getLeastSignificantBits());
    }
}
