package ingot.boot.http;

import static java.util.Objects.requireNonNullElse;

import ingot.boot.BootHosts;
import ingot.boot.Order;
import ingot.status.report.Call;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Handles the requests on the TLS port, which are the calls of installers and installed systems. */
record CallRoutes(BootHosts hosts, CallBodies bodies, OrderWriter orders) implements Handler<HttpServerRequest> {
    private static final Logger LOG = Logger.getLogger(CallRoutes.class.getName());

    private static final int MAX_CALL_BYTES = 512 * 1024;
    private static final int MAX_LOG_BYTES = 64 * 1024;

    private static final Pattern PATH = Pattern.compile("/v1/attempts/(\\p{XDigit}{1,128})/([a-z]{1,16})");
    private static final Pattern BEARER = Pattern.compile("(?i)Bearer (\\p{XDigit}{1,128})");
    private static final Pattern NOT_TEXT = Pattern.compile("\\e\\[[0-9;?]*[A-Za-z]|[\\p{Cc}\\p{Cf}&&[^\\n\\t]]");

    static String path(String attempt, String name) {
        return "/v1/attempts/" + attempt + "/" + name;
    }

    @Override
    public void handle(HttpServerRequest request) {
        Matcher path = PATH.matcher(requireNonNullElse(request.path(), ""));
        Matcher bearer = BEARER.matcher(requireNonNullElse(request.getHeader("Authorization"), ""));
        if (!path.matches() || !request.method().equals(HttpMethod.POST))
            TextReplies.refuse(request, 404, "No such call.");
        else if (!bearer.matches()) TextReplies.refuse(request, 401, "A call needs a bearer token.");
        else if (!path.group(2).equals("log")) {
            bodies.read(
                    request,
                    MAX_CALL_BYTES,
                    body -> call(request, path.group(1), bearer.group(1), path.group(2), body));
        } else if (!hosts.admits(path.group(1), bearer.group(1))) TextReplies.refuse(request, 403, "No such attempt.");
        else {
            bodies.read(request, MAX_LOG_BYTES, body -> {
                hosts.log(path.group(1), NOT_TEXT.matcher(body).replaceAll(""));
                TextReplies.text(request, 200, "");
            });
        }
    }

    private void call(HttpServerRequest request, String attempt, String token, String name, String body) {
        Call call;
        try {
            call = CallParser.parse(name, body);
        } catch (IllegalArgumentException e) {
            TextReplies.text(request, 400, "Bad call: " + e.getMessage() + ".\n");
            return;
        }
        // The cache is told before the engine, so that the engine's next try does not trust the same file.
        if (call instanceof Call.Failed failed && failed.cause() == Call.Cause.DOWNLOAD && hosts.admits(attempt, token))
            orders.images().downloadFailed();
        Future.succeededFuture(call)
                .compose(parsed -> ask(request, attempt, token, parsed))
                .map(order -> orders.render(order, attempt, token))
                .onSuccess(text -> TextReplies.text(request, 200, text))
                .onFailure(cause -> {
                    LOG.log(Level.WARNING, "Could not answer the call " + name + " of attempt " + attempt, cause);
                    TextReplies.text(request, 503, "Try again.\n");
                });
    }

    private Future<Order> ask(HttpServerRequest request, String attempt, String token, Call call) {
        return Future.fromCompletionStage(
                hosts.call(attempt, token, request.remoteAddress().hostAddress(), call), Vertx.currentContext());
    }
}
