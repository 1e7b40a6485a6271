package ingot.bmc.ipmi;

import ingot.bmc.Diagnosis;
import ingot.bmc.ipmi.wire.Command;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/**
 * Reads the latest entries of the system event log (SEL). Entries link forwards only, but BMCs number them at a fixed
 * stride, so the reader guesses the id of the tenth entry from the end. It reads the log from the start only if that
 * guess fails.
 */
final class SelReader {
    private static final int WANTED = 10;
    /** This limit ends the walk through a log whose links run in a circle. */
    private static final int MAX_WALK = 4096;

    private static final int FIRST = 0x0000;
    private static final int LAST = 0xffff;

    private final CommandSender bmc;

    private record Entry(int next, Buffer bytes) {
        int id() {
            return bytes.getUnsignedShortLE(0);
        }
    }

    SelReader(CommandSender bmc) {
        this.bmc = bmc;
    }

    Future<List<Diagnosis.Event>> latest() {
        return bmc.ask(Command.GET_SEL_INFO)
                .compose(info -> tail(info.has(3) ? info.data().getUnsignedShortLE(1) : 0))
                .map(entries -> entries.stream()
                        .map(entry -> SelEntry.decode(entry.bytes))
                        .toList());
    }

    private Future<List<Entry>> tail(int count) {
        if (count == 0) return Future.succeededFuture(List.of());
        // The log may grow while it is read.
        int limit = Math.min(count + WANTED, MAX_WALK);
        if (count <= WANTED) return walk(FIRST, limit);
        return entry(LAST)
                .compose(last -> guess(last)
                        .compose(found -> found.size() == WANTED ? Future.succeededFuture(found) : walk(FIRST, limit))
                        .map(found -> found.isEmpty() ? last.stream().toList() : found));
    }

    private Future<List<Entry>> guess(Optional<Entry> last) {
        return entry(FIRST).compose(first -> {
            if (first.isEmpty() || last.isEmpty()) return Future.succeededFuture(List.of());
            int stride = first.get().next - first.get().id();
            int start = last.get().id() - (WANTED - 1) * stride;
            return start > FIRST && start < LAST ? walk(start, 4 * WANTED) : Future.succeededFuture(List.of());
        });
    }

    /**
     * Follows the links from the entry {@code id}. Returns the last entries of the log, or an empty list if the end is
     * not reached within {@code limit} steps.
     */
    private Future<List<Entry>> walk(int id, int limit) {
        return Future.future(result -> step(id, limit, new ArrayDeque<>(), result));
    }

    // This loop uses callbacks, because thousands of composed futures would overflow the stack as they complete.
    private void step(int id, int limit, Deque<Entry> latest, Promise<List<Entry>> result) {
        entry(id).onFailure(result::fail).onSuccess(found -> {
            if (found.isEmpty() || limit == 0) {
                result.complete(List.of());
                return;
            }
            if (latest.size() == WANTED) latest.removeFirst();
            latest.add(found.get());
            if (found.get().next == LAST) result.complete(List.copyOf(latest));
            else step(found.get().next, limit - 1, latest, result);
        });
    }

    private Future<Optional<Entry>> entry(int id) {
        return bmc.ask(Command.GET_SEL_ENTRY, 0, 0, id, id >> 8, 0, 0xff)
                .map(reply -> Optional.of(reply.data())
                        .filter(data -> reply.has(18))
                        .map(data -> new Entry(data.getUnsignedShortLE(0), data.getBuffer(2, 18))));
    }
}
