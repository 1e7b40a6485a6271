package ingot.boot.http;

import static java.util.Objects.requireNonNullElse;

import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.LongConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Answers a GET or HEAD with a file, or with one range of it. */
final class FileReply {
    /** Matches a single range. Any other form of the header is ignored, as RFC 9110 allows. */
    private static final Pattern RANGE = Pattern.compile("bytes=(?:(\\d{1,18})-(\\d{1,18})?|-(\\d{1,18}))");

    private FileReply() {}

    /**
     * Sends the file, or the range that the request asks for.
     *
     * @param onSent is given the body's length once the whole body has been sent
     * @param onEnd runs after that if the body included the file's last byte
     */
    static void send(HttpServerRequest request, Path file, LongConsumer onSent, Runnable onEnd) {
        long size;
        try {
            size = Files.size(file);
        } catch (IOException e) {
            TextReplies.text(request, 404, file.getFileName() + " is missing on the server.\n");
            return;
        }
        send(
                request,
                size,
                (from, to) -> request.response()
                        .sendFile(file.toString(), from, to - from)
                        .onSuccess(sent -> {
                            onSent.accept(to - from);
                            if (to == size) onEnd.run();
                        }));
    }

    /** Sends the bytes from {@code from} up to {@code to}, and ends the response. */
    interface Body {
        Future<Void> send(long from, long to);
    }

    static void send(HttpServerRequest request, long size, Body body) {
        HttpServerResponse response = request.response().putHeader("Accept-Ranges", "bytes");
        long from = 0;
        long to = size;
        Matcher range = RANGE.matcher(requireNonNullElse(request.getHeader("Range"), ""));
        if (range.matches()) {
            from = range.group(1) != null
                    ? Long.parseLong(range.group(1))
                    : Math.max(0, size - Long.parseLong(range.group(3)));
            if (range.group(2) != null) to = Math.min(size, Long.parseLong(range.group(2)) + 1);
            if (from >= to) {
                response.setStatusCode(416)
                        .putHeader("Content-Range", "bytes */" + size)
                        .end();
                return;
            }
            response.setStatusCode(206).putHeader("Content-Range", "bytes " + from + "-" + (to - 1) + "/" + size);
        }
        response.putHeader("Content-Type", "application/octet-stream")
                .putHeader("Content-Length", String.valueOf(to - from));
        if (request.method().equals(HttpMethod.HEAD)) {
            response.end();
            return;
        }
        body.send(from, to).onFailure(cause -> request.connection().close());
    }
}
