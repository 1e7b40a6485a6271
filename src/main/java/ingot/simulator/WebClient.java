package ingot.simulator;

import ingot.boot.BaseIso;
import ingot.boot.KeyValues;
import ingot.boot.http.TlsIdentity;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import javax.net.ssl.SSLPeerUnverifiedException;

/** Makes a simulated machine's HTTP requests, and tries each once. Either the request or its reply may be lost. */
record WebClient(MachineBoot boot) {
    private static final long TIMEOUT_MILLIS = 30_000;

    Future<String> text(String url) {
        return open(HttpMethod.GET, url).compose(request -> request.send().compose(this::text));
    }

    /** Reads one sector. Like a real BMC, it fails unless the server answers with just that sector. */
    Future<ByteBuffer> sector(String url, long at) {
        return open(HttpMethod.GET, url)
                .compose(request -> request.putHeader("Range", "bytes=" + at + "-" + (at + BaseIso.SECTOR - 1))
                        .send()
                        .compose(response -> response.body()
                                .compose(body -> response.statusCode() == 206 && body.length() == BaseIso.SECTOR
                                        ? Future.succeededFuture(
                                                ByteBuffer.wrap(body.getBytes()).order(ByteOrder.LITTLE_ENDIAN))
                                        : Future.failedFuture("HTTP status " + response.statusCode()))));
    }

    /** Downloads the URL and returns the body's SHA-256, without keeping the body. */
    Future<String> sha256(String url) {
        return open(HttpMethod.GET, url)
                .compose(request -> request.send().compose(response -> {
                    MessageDigest digest;
                    try {
                        digest = MessageDigest.getInstance("SHA-256");
                    } catch (NoSuchAlgorithmException e) {
                        return Future.failedFuture(e);
                    }
                    return response.handler(chunk -> digest.update(chunk.getBytes()))
                            .end()
                            .compose(end -> arrived(response, HexFormat.of().formatHex(digest.digest())));
                }));
    }

    /**
     * Posts a call to the daemon and returns the reply. Nothing is sent to a server whose key doesn't match the pin.
     */
    Future<KeyValues> call(String url, String pin, String token, String body) {
        return open(HttpMethod.POST, url).compose(request -> {
            if (boot.ended() || !pinned(request, pin)) {
                request.exceptionHandler(reset -> {}).reset();
                return Future.failedFuture("the server's key does not match the pin");
            }
            return request.putHeader("Authorization", "Bearer " + token)
                    .send(body)
                    .compose(this::text)
                    .map(KeyValues::parse);
        });
    }

    private static boolean pinned(HttpClientRequest request, String pin) {
        try {
            return TlsIdentity.pin(
                            request.connection().peerCertificates().get(0).getPublicKey())
                    .equals(pin);
        } catch (SSLPeerUnverifiedException e) {
            return false;
        }
    }

    private Future<HttpClientRequest> open(HttpMethod method, String url) {
        if (boot.drops()) return Future.failedFuture("the request was lost");
        if (!Lan.LOOPBACK.equals(URI.create(url).getHost()))
            return Future.failedFuture("a simulated machine reaches only " + Lan.LOOPBACK);
        return boot.lan.http.request(new RequestOptions()
                .setMethod(method)
                .setAbsoluteURI(url)
                .setConnectTimeout(TIMEOUT_MILLIS)
                .setIdleTimeout(TIMEOUT_MILLIS));
    }

    private Future<String> text(HttpClientResponse response) {
        return response.body().map(Buffer::toString).compose(body -> arrived(response, body));
    }

    private <T> Future<T> arrived(HttpClientResponse response, T result) {
        if (boot.drops()) return Future.failedFuture("the reply was lost");
        return response.statusCode() == 200
                ? Future.succeededFuture(result)
                : Future.failedFuture("HTTP status " + response.statusCode());
    }
}
