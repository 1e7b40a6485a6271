package ingot.daemon;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.Handler;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Locale;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Handles {@code /webhook}, by which a forge says that something was pushed. The body is only hashed, and never kept or
 * parsed.
 */
final class Webhook implements Handler<RoutingContext> {
    /** The largest body that Quarkus lets a request announce. */
    static final int MAX_BODY_BYTES = 10 << 20;

    static final Duration PATIENCE = Duration.ofSeconds(10);

    private static final int MAX_SECRET_BYTES = 4096;
    private static final String HMAC = "HmacSHA256";

    private final @Nullable Path secretFile;
    private final Runnable fetch;
    private final Duration patience;

    /**
     * Creates the handler. It runs {@code fetch} for every accepted request, so {@code fetch} must merge calls that
     * come close together.
     */
    Webhook(@Nullable Path secretFile, Runnable fetch, Duration patience) {
        this.secretFile = secretFile;
        this.fetch = fetch;
        this.patience = patience;
    }

    /**
     * Reads the webhook secret from a file.
     *
     * @throws IllegalArgumentException with the reason, if the file has no usable secret
     */
    static byte[] secretIn(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] content = in.readNBytes(MAX_SECRET_BYTES + 1);
            String secret = new String(content, UTF_8).replace("\uFEFF", "").strip();
            if (secret.isEmpty() || content.length > MAX_SECRET_BYTES)
                throw new IllegalArgumentException(file + " contains no webhook secret. A secret has 1 to 4096 bytes.");
            return secret.getBytes(UTF_8);
        } catch (IOException e) {
            throw new IllegalArgumentException("Can't read the webhook secret: " + e, e);
        }
    }

    @Override
    public void handle(RoutingContext context) {
        Path file = secretFile;
        if (file == null) {
            refuse(context, 404, "The daemon runs without --webhook-secret-file, so it takes no webhooks.");
            return;
        }
        context.request().pause();
        long timer = context.vertx()
                .setTimer(patience.toMillis(), id -> refuse(context, 408, "The request did not arrive in time."));
        var unused = context.addEndHandler().onComplete(ended -> context.vertx().cancelTimer(timer));
        context.vertx()
                .executeBlocking(() -> secretIn(file), false)
                .onSuccess(secret -> receive(context, secret))
                .onFailure(error -> refuse(context, 503, "The daemon finds no secret in its --webhook-secret-file."));
    }

    private void receive(RoutingContext context, byte[] secret) {
        HttpServerRequest request = context.request();
        Mac body = mac(secret);
        Runnable answer = () -> {
            if (context.response().ended()) return;
            if (proves(request, secret, HexFormat.of().formatHex(body.doFinal()))) {
                fetch.run();
                Api.text(context, 202, "A fetch is on its way.");
            } else {
                Api.text(context, 401, "The signature or token is missing, or not of the daemon's webhook secret.");
            }
        };
        if (request.isEnded()) {
            answer.run();
            return;
        }
        request.handler(chunk -> {
            if (request.bytesRead() > MAX_BODY_BYTES) refuse(context, 413, "The body is larger than 10 MiB.");
            else body.update(chunk.getBytes());
        });
        request.endHandler(end -> answer.run());
        // A client that hangs up needs no answer.
        request.exceptionHandler(error -> {});
        if ("100-continue".equalsIgnoreCase(request.getHeader("Expect"))
                && !context.response().ended()) context.response().writeContinue();
        request.resume();
    }

    private static boolean proves(HttpServerRequest request, byte[] secret, String digest) {
        String token = request.getHeader("X-Gitlab-Token");
        // Compare MACs of the token and the secret, so that the time taken does not reveal the secret's length either.
        return (token != null
                        && MessageDigest.isEqual(
                                mac(secret).doFinal(secret), mac(secret).doFinal(token.getBytes(ISO_8859_1))))
                || same("sha256=" + digest, request.getHeader("X-Hub-Signature-256"))
                || same(digest, request.getHeader("X-Gitea-Signature"));
    }

    private static boolean same(String expected, @Nullable String given) {
        return given != null
                && MessageDigest.isEqual(
                        expected.getBytes(ISO_8859_1),
                        given.toLowerCase(Locale.ROOT).getBytes(ISO_8859_1));
    }

    private static Mac mac(byte[] secret) {
        try {
            Mac mac = Mac.getInstance(HMAC);
            mac.init(new SecretKeySpec(secret, HMAC));
            return mac;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Hangs up too, since the rest of the body is not wanted. */
    private static void refuse(RoutingContext context, int status, String why) {
        if (context.response().ended() || context.response().closed()) return;
        context.response().putHeader("Connection", "close");
        context.addBodyEndHandler(sent -> context.request().connection().close());
        Api.text(context, status, why);
    }
}
