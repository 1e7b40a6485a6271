package ingot.bmc.redfish;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import ingot.bmc.BmcException;
import ingot.bmc.redfish.RedfishErrors.Lost;
import ingot.fleet.BmcSpec;
import ingot.status.report.BmcFault;
import ingot.status.report.Greeting;
import io.netty.handler.codec.DecoderException;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.RequestOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends HTTP requests to one BMC, within limits of time and size. It never follows a link to another origin. */
final class RedfishHttp {
    static final int LARGEST_REPLY = 4 << 20;

    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 307, 308);

    /** After a 301 or a 302, a server may have carried out the POST. These two say that it has not. */
    private static final Set<Integer> SEND_ELSEWHERE = Set.of(307, 308);

    /** An upload ends after this time even if it still makes progress. */
    private static final Duration LONGEST_UPLOAD = Duration.ofHours(2);

    private static final int MOST_HOPS = 3;
    private static final int MOST_TRIES = 5;

    /** Timeouts get fewer tries than dropped connections, because each timeout delays the news that a BMC is dead. */
    private static final int MOST_TIMEOUTS = 3;

    private static final int MOST_SERVER_ERRORS = 3;

    private final Vertx vertx;
    private final TrustedConnections connections;
    private final BmcOrigin origin;
    private final CertificateCheck certificateCheck;
    private final boolean legacyTls;
    private final RedfishTiming timing;
    private Instant deadline = Instant.EPOCH;
    private ReadBudget budget = new ReadBudget();

    RedfishHttp(Vertx vertx, TrustedConnections connections, BmcSpec spec, RedfishTiming timing) {
        this.vertx = vertx;
        this.connections = connections;
        this.origin = BmcOrigin.of(spec.address());
        this.certificateCheck = new CertificateCheck(spec.tls());
        this.legacyTls = spec.tuning().legacyTls();
        this.timing = timing;
    }

    /** Begins a call to the driver, with this deadline and a fresh read budget. */
    void finishBy(Instant deadline) {
        this.deadline = deadline;
        budget = new ReadBudget();
    }

    boolean reaches(String link) {
        return origin.pathOf(link).isPresent();
    }

    Future<Void> pause(Duration atLeast) {
        return vertx.timer(Math.max(1, millisLeftOf(Collections.max(List.of(atLeast, timing.pause())))));
    }

    /**
     * Sends the request, and repeats it a few times after a loss or a server error. Use this only for requests that do
     * no harm when they arrive twice.
     */
    Future<RedfishReply> sendUntilAnswered(RedfishRequest request) {
        return repeat(request, 1, 0, 0);
    }

    private Future<RedfishReply> repeat(RedfishRequest request, int tries, int timeouts, int hangUps) {
        return sendOnce(request).transform(result -> {
            if (result.succeeded()) {
                return result.result().status() >= 500 && tries < MOST_SERVER_ERRORS
                        ? pause(timing.pause().multipliedBy(tries))
                                .compose(paused -> repeat(request, tries + 1, timeouts, hangUps))
                        : Future.succeededFuture(result.result());
            }
            if (result.cause() instanceof Lost lost) {
                int timedOut = timeouts + (lost.timedOut ? 1 : 0);
                int hungUp = hangUps + (lost.mayNeedLegacyTls ? 1 : 0);
                if (tries < MOST_TRIES && timedOut < MOST_TIMEOUTS) return repeat(request, tries + 1, timedOut, hungUp);
                // Some servers send no alert when they share no cipher. A lossy network seldom hits every handshake.
                if (hungUp == MOST_TRIES)
                    return Future.failedFuture(new BmcException(
                            BmcFault.Kind.SILENT, "The BMC hung up during the TLS handshake. " + BmcTls.ADVICE));
            }
            return Future.failedFuture(result.cause());
        });
    }

    Future<RedfishReply> sendOnce(RedfishRequest request) {
        return follow(request, 0, null);
    }

    record Greeted(RedfishReply reply, Greeting greeting) {}

    /** Reads a resource once and anonymously, from a server that may be neither trusted nor a BMC. */
    Future<Greeted> greet(String link) {
        var shown = new AtomicReference<Greeting>();
        return follow(RedfishRequest.get(link), 0, shown::set)
                .map(reply -> new Greeted(reply, requireNonNull(shown.get())));
    }

    /** Sends the request and follows redirects. {@code shown} is null unless the request is a greeting. */
    private Future<RedfishReply> follow(RedfishRequest request, int hops, @Nullable Consumer<Greeting> shown) {
        Optional<String> path = origin.pathOf(request.link());
        if (path.isEmpty()) {
            return RedfishErrors.rejected(
                    "The BMC gave a link or redirect that is broken, or leads to another scheme, host or port.");
        }
        return exchange(request.to(path.get()), shown).compose(reply -> {
            Set<Integer> followed = request.payload() == null ? REDIRECTS : SEND_ELSEWHERE;
            if (!followed.contains(reply.status())) return Future.succeededFuture(reply);
            if (hops == MOST_HOPS) return RedfishErrors.rejected("The BMC redirects without end.");
            return follow(request.to(reply.header("Location")), hops + 1, shown);
        });
    }

    private long millisLeftOf(Duration wanted) {
        return Math.min(
                wanted.toMillis(),
                Duration.between(timing.clock().instant(), deadline).toMillis());
    }

    private Future<RedfishReply> exchange(RedfishRequest request, @Nullable Consumer<Greeting> shown) {
        long millis = millisLeftOf(timing.request());
        if (millis <= 0) return Future.failedFuture(new Lost(true));
        // The fault is BUSY because callers skip a part that is REJECTED, and would take half a list for all of it.
        if (budget.isSpent())
            return Future.failedFuture(
                    new BmcException(BmcFault.Kind.BUSY, "The BMC's answers are too large to read in one call."));
        // Accept-Encoding is left out. With it, some BMCs issue ETags that they later reject, and others answer 406.
        var options = new RequestOptions()
                .setSsl(origin.tls())
                .setHost(origin.host())
                .setPort(origin.port())
                .setMethod(request.method())
                .setURI(request.link())
                .putHeader("Host", origin.authority())
                .putHeader("Accept", "application/json")
                .putHeader("OData-Version", "4.0");
        request.headers().forEach(options::putHeader);
        var exchange = new Exchange(request, shown != null);
        Future<HttpClientRequest> opened = shown == null
                ? connections.open(options, certificateCheck, legacyTls)
                : connections.openToGreet(options, certificateCheck, legacyTls, shown);
        exchange.allow(Duration.ofMillis(millis));
        opened.onComplete(exchange::send, exchange::abandon);
        Promise<RedfishReply> outcome = Promise.promise();
        exchange.outcome.future().onComplete(done -> {
            exchange.end();
            // The time of an upload does not count against the call, which may have a claim to release.
            if (request.payload() != null) finishBy(timing.clock().instant().plus(timing.call()));
            // The connection becomes free only after its handlers return. A request made from within them would open a
            // second connection.
            vertx.runOnContext(later -> outcome.handle(done));
        });
        return outcome.future();
    }

    private final class Exchange {
        final Promise<RedfishReply> outcome = Promise.promise();
        private final RedfishRequest request;
        private final boolean greeting;
        private final Instant began = timing.clock().instant();
        private final Buffer body = Buffer.buffer();
        private @Nullable HttpClientRequest sent;
        private @Nullable HttpClientResponse head;
        private long timer = -1;
        /** The latest write of a payload, or null unless a payload is partly sent. */
        private @Nullable Promise<Void> writing;

        Exchange(RedfishRequest request, boolean greeting) {
            this.greeting = greeting;
            this.request = request;
        }

        /** Gives the exchange this much time from now, in place of what it had left. */
        void allow(Duration time) {
            vertx.cancelTimer(timer);
            timer = vertx.setTimer(Math.max(1, time.toMillis()), id -> abandon(new Lost(true)));
        }

        void end() {
            vertx.cancelTimer(timer);
            if (writing == null) return;
            writing.tryFail(new Lost(false));
            // A BMC may answer before it has read everything, and the connection is of no use after half a request.
            if (sent != null) sent.connection().close();
        }

        void send(HttpClientRequest outgoing) {
            // If the caller has already been told of a timeout, it has moved on and does not expect a late write.
            if (outcome.future().isComplete()) {
                TrustedConnections.hangUp(outgoing);
                return;
            }
            sent = outgoing.exceptionHandler(this::broke);
            RedfishClient.Payload payload = request.payload();
            if (payload != null) {
                upload(outgoing, payload);
                return;
            }
            JsonNode json = request.body();
            Future<HttpClientResponse> response = json == null
                    ? outgoing.send()
                    : outgoing.putHeader("Content-Type", "application/json").send(json.toString());
            response.onComplete(this::receive, this::broke);
        }

        private void upload(HttpClientRequest outgoing, RedfishClient.Payload payload) {
            // Without a length the body would be chunked, which an iDRAC refuses.
            outgoing.putHeader("Content-Type", payload.type())
                    .putHeader("Content-Length", String.valueOf(payload.length()))
                    .response()
                    .onComplete(this::receive, this::broke);
            writing = Promise.promise();
            payload.writeTo(piece -> write(outgoing, piece)).onComplete(written -> {
                if (outcome.future().isComplete()) return;
                if (written.succeeded()) {
                    writing = null;
                    allow(timing.verdict());
                    outgoing.end();
                } else {
                    abandon(written.cause());
                }
            });
        }

        private Future<Void> write(HttpClientRequest outgoing, Buffer piece) {
            if (outcome.future().isComplete() || timing.clock().instant().isAfter(began.plus(LONGEST_UPLOAD)))
                return Future.failedFuture(new Lost(true));
            allow(timing.stall());
            Promise<Void> written = Promise.promise();
            writing = written;
            outgoing.write(piece).onComplete(written::tryComplete, error -> written.tryFail(new Lost(false)));
            return written.future();
        }

        private void receive(HttpClientResponse response) {
            head = response;
            response.exceptionHandler(this::broke).handler(this::append).endHandler(end -> finish(response));
        }

        private void append(Buffer chunk) {
            if (body.length() + chunk.length() <= LARGEST_REPLY) body.appendBuffer(chunk);
            else
                abandon(new BmcException(
                        BmcFault.Kind.REJECTED, "The BMC's answer is larger than " + (LARGEST_REPLY >> 20) + " MiB."));
        }

        private void finish(HttpClientResponse response) {
            byte[] bytes = body.getBytes();
            if (!budget.take(bytes)) {
                abandon(new BmcException(
                        BmcFault.Kind.REJECTED,
                        "The BMC's answer has more than " + ReadBudget.MOST_VALUES_IN_REPLY + " values."));
                return;
            }
            JsonNode json = Json.parse(bytes);
            // If only the end of the connection marks the end of the body, broken JSON is the only sign that the body
            // was cut short.
            boolean unframed =
                    response.getHeader("Content-Length") == null && response.getHeader("Transfer-Encoding") == null;
            if (unframed && json.isMissingNode() && needsBody(response)) abandon(new Lost(false));
            else outcome.tryComplete(reply(response, json));
        }

        private void broke(Throwable error) {
            boolean garbled = error instanceof DecoderException || error instanceof IllegalArgumentException;
            abandon(
                    garbled
                            ? new BmcException(BmcFault.Kind.REJECTED, "The BMC's answer is not HTTP.")
                            : new Lost(false));
        }

        void abandon(Throwable why) {
            if (outcome.future().isComplete()) return;
            HttpClientRequest hanging = sent;
            sent = null;
            if (hanging != null) hanging.connection().close();
            // For an error or the answer to a write, the status and headers are enough, even if the body is broken.
            // A server that answers a greeting with a broken or endless body is not silent: it is no BMC.
            if (head != null && (greeting || !needsBody(head))) outcome.tryComplete(reply(head, Json.MISSING));
            else outcome.tryFail(why);
        }

        private boolean needsBody(HttpClientResponse response) {
            return request.isRead() && response.statusCode() == 200;
        }

        private RedfishReply reply(HttpClientResponse response, JsonNode json) {
            return new RedfishReply(request.link(), response.statusCode(), response.headers(), json);
        }
    }
}
