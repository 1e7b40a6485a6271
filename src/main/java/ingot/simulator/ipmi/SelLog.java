package ingot.simulator.ipmi;

import ingot.bmc.ipmi.wire.Bytes;
import io.vertx.core.buffer.Buffer;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;

/** A system event log with an entry for each change of power. */
final class SelLog {
    private static final int CAPACITY = 256;

    private final InstantSource clock;
    private final List<Buffer> entries = new ArrayList<>();
    private boolean wasOn;
    private int lastId;

    SelLog(InstantSource clock, boolean on) {
        this.clock = clock;
        this.wasOn = on;
    }

    List<Buffer> entries() {
        return entries;
    }

    void observe(boolean on) {
        if (on == wasOn) return;
        wasOn = on;
        // 0 and 0xffff stand for the first and the last entry.
        lastId = lastId % 0xfffe + 1;
        if (entries.size() == CAPACITY) entries.remove(0);
        // A system event from the BMC's ACPI power state sensor: S0 or S5.
        entries.add(Bytes.of(lastId, lastId >> 8, 0x02)
                .appendIntLE((int) clock.instant().getEpochSecond())
                .appendBuffer(Bytes.of(0x20, 0, 0x04, 0x22, 1, 0x6f, on ? 0 : 5, 0xff, 0xff)));
    }
}
