package ingot.boot.http;

import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;

/** Answers HTTP requests in plain text. */
final class TextReplies {
    private TextReplies() {}

    static Future<Void> text(HttpServerRequest request, int status, String body) {
        Buffer bytes = Buffer.buffer(body);
        return request.response()
                .setStatusCode(status)
                .putHeader("Content-Type", "text/plain; charset=utf-8")
                .putHeader("Cache-Control", "no-store")
                // GRUB knows this header only with capitals, and Vert.x would write it in lower case.
                .putHeader("Content-Length", String.valueOf(bytes.length()))
                .end(bytes);
    }

    /** Answers and then hangs up, so that the rest of the request's body isn't read. */
    static void refuse(HttpServerRequest request, int status, String why) {
        request.response().putHeader("Connection", "close");
        text(request, status, why + "\n")
                .onComplete(sent -> request.connection().close());
    }
}
