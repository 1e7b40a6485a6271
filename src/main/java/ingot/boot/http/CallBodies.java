package ingot.boot.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.boot.FairSlots;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import java.util.function.Consumer;

/** Reads the bodies of calls. Their tokens are checked afterwards, so only a few large ones are held at a time. */
final class CallBodies {
    /** Enough for any call but the report of a machine with many disks, or a long piece of a log. */
    private static final int SMALL_BYTES = 8 * 1024;

    private static final int MAX_LARGE = 32;

    private final FairSlots large = new FairSlots(MAX_LARGE);

    void read(HttpServerRequest request, int limit, Consumer<String> then) {
        Buffer body = Buffer.buffer();
        request.handler(chunk -> {
            if (request.response().ended()) return;
            int length = body.length() + chunk.length();
            if (length > limit) TextReplies.refuse(request, 413, "The body may have at most " + limit + " bytes.");
            else if (body.length() <= SMALL_BYTES && length > SMALL_BYTES && !findPlace(request))
                TextReplies.refuse(request, 503, "Try again.");
            else body.appendBuffer(chunk);
        });
        request.endHandler(end -> {
            if (!request.response().ended()) then.accept(body.toString(UTF_8));
        });
    }

    private boolean findPlace(HttpServerRequest request) {
        // One that loses its place may be waiting for its order, so it gets no answer from here.
        FairSlots.Slot slot = large.take(request.remoteAddress().hostAddress(), request.connection()::close);
        if (slot != null) request.response().endHandler(answeredOrClosed -> slot.leave());
        return slot != null;
    }
}
