package ingot.simulator.ipmi;

import ingot.bmc.ipmi.wire.Bytes;
import io.vertx.core.buffer.Buffer;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;

/** Simulates a system event log (SEL), with an entry for each change of power. */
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
        // The ids 0 and 0xffff are skipped, because they stand for the first and the last entry.
        lastId = lastId % 0xfffe + 1;
        if (entries.size() == CAPACITY) entries.remove(0);
        // The entry is a system event from the BMC's ACPI power state sensor, with the state S0 or S5.
        entries.add(Bytes.of(lastId, lastId >> 8, 0x02)
                .appendIntLE((int) clock.instant().getEpochSecond())
                .appendBuffer(Bytes.of(0x20, 0, 0x04, 0x22, 1, 0x6f, on ? 0 : 5, 0xff, 0xff)));
    }
}
