package ingot.boot.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.boot.FairSlots;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import java.util.function.Consumer;

/**
 * Reads the bodies of calls. A call's token is checked only after its body has been read, so only a few large bodies
 * may be in memory at a time.
 */
final class CallBodies {
    /** Every call fits this size, except the report of a machine with many disks and a long piece of a log. */
    private static final int SMALL_BYTES = 8 * 1024;

    private static final int MAX_LARGE = 32;

    private final FairSlots large = new FairSlots(MAX_LARGE);

    void read(HttpServerRequest request, int limit, Consumer<String> then) {
        Buffer body = Buffer.buffer();
        request.handler(chunk -> {
            if (request.response().ended()) return;
            int length = body.length() + chunk.length();
            if (length > limit) TextReplies.refuse(request, 413, "The body may have at most " + limit + " bytes.");
            else if (body.length() <= SMALL_BYTES && length > SMALL_BYTES && !takeSlot(request))
                TextReplies.refuse(request, 503, "Try again.");
            else body.appendBuffer(chunk);
        });
        request.endHandler(end -> {
            if (!request.response().ended()) then.accept(body.toString(UTF_8));
        });
    }

    private boolean takeSlot(HttpServerRequest request) {
        // An evicted caller may already be waiting for its order, so its connection is closed without an answer.
        FairSlots.Slot slot = large.take(request.remoteAddress().hostAddress(), request.connection()::close);
        if (slot != null) request.response().endHandler(answeredOrClosed -> slot.leave());
        return slot != null;
    }
}
