package ingot.bmc.redfish;

import ingot.bmc.BmcException;
import ingot.fleet.BmcSpec.Trust;
import ingot.status.report.BmcFault.Kind;
import ingot.status.report.Greeting;
import io.netty.channel.ConnectTimeoutException;
import io.netty.handler.ssl.SslHandshakeTimeoutException;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/**
 * Opens connections to BMCs. It hands out an unsent request only if the connection's certificate is trusted, or if the
 * request is a greeting, which carries no secret.
 */
final class TrustedConnections {
    /**
     * An idle connection is kept for longer than the usual time between power checks, so those need no new handshake.
     */
    private static final int KEEP_ALIVE_SECONDS = 90;

    /** A driver uses one connection at a time, but the blades of a chassis share an address. */
    private static final int CONNECTIONS_PER_ADDRESS = 16;

    private final HttpClient verifying;

    /**
     * This client completes any handshake, and {@link CertificateCheck} checks the certificate afterwards. Otherwise
     * each pinned fingerprint would need its own client.
     */
    private final HttpClient deferring;

    /** This client is like {@link #deferring}, for the BMCs with {@code legacyTls}. */
    private final HttpClient legacy;

    private final BooleanSupplier maySend;

    TrustedConnections(Vertx vertx, Duration connectTimeout, BooleanSupplier maySend) {
        this.maySend = maySend;
        var options = new HttpClientOptions()
                .setConnectTimeout((int) connectTimeout.toMillis())
                .setSslHandshakeTimeout(connectTimeout.toMillis())
                .setSslHandshakeTimeoutUnit(TimeUnit.MILLISECONDS)
                .setKeepAliveTimeout(KEEP_ALIVE_SECONDS);
        legacy = client(
                vertx,
                new HttpClientOptions(options)
                        .setTrustAll(true)
                        .setVerifyHost(false)
                        .setSslEngineOptions(new BmcTls.LegacyEngine()));
        BmcTls.usualSuites().forEach(options::addEnabledCipherSuite);
        verifying = client(vertx, options);
        deferring =
                client(vertx, new HttpClientOptions(options).setTrustAll(true).setVerifyHost(false));
    }

    private static HttpClient client(Vertx vertx, HttpClientOptions options) {
        return vertx.httpClientBuilder()
                .with(options)
                .with(new PoolOptions().setHttp1MaxSize(CONNECTIONS_PER_ADDRESS))
                // The request reports a broken connection. Without a handler here, Vert.x would log it too.
                .withConnectHandler(connection -> connection.exceptionHandler(error -> {}))
                .build();
    }

    /** An unsent request, and whether the certificate of its connection is trusted. */
    private record Opened(HttpClientRequest request, boolean trusted) {}

    Future<HttpClientRequest> open(RequestOptions options, CertificateCheck certificateCheck, boolean legacyTls) {
        return connect(options, certificateCheck, legacyTls)
                .compose(opened -> opened.trusted()
                        ? Future.succeededFuture(opened.request())
                        : refuse(opened.request(), certificateCheck, legacyTls));
    }

    /**
     * Opens a connection for one anonymous request, whatever certificate it shows, and tells {@code shown} of that
     * certificate. Nothing of the connection outlasts the reply, because a scan greets thousands of addresses.
     */
    Future<HttpClientRequest> openToGreet(
            RequestOptions options, CertificateCheck certificateCheck, boolean legacyTls, Consumer<Greeting> shown) {
        return connect(options.putHeader("Connection", "close"), certificateCheck, legacyTls)
                .map(opened -> inspect(opened.request(), connection -> {
                    SSLSession tls = connection.sslSession();
                    if (tls != null) connection.closeHandler(closed -> tls.invalidate());
                    String certificate = options.isSsl() ? CertificateCheck.fingerprint(connection) : null;
                    shown.accept(new Greeting(certificate, opened.trusted()));
                    return opened.request();
                }));
    }

    private Future<Opened> connect(RequestOptions options, CertificateCheck certificateCheck, boolean legacyTls) {
        Future<Opened> opened;
        if (!options.isSsl()) {
            opened = deferring.request(options).map(request -> new Opened(request, true));
        } else if (certificateCheck.trust() instanceof Trust.SystemStore && !legacyTls) {
            opened = verifying
                    .request(options)
                    .map(request -> new Opened(request, true))
                    .recover(error -> causedBy(error, CertificateException.class)
                            // A failed handshake keeps no certificate, so connect again to learn the fingerprint.
                            ? deferring.request(options).map(request -> new Opened(request, false))
                            : Future.failedFuture(error));
        } else {
            opened = (legacyTls ? legacy : deferring)
                    .request(options)
                    .map(request -> new Opened(request, inspect(request, certificateCheck::trusts)));
        }
        return opened.compose(this::unlessStopped).recover(error -> Future.failedFuture(explain(error, legacyTls)));
    }

    /** Looks at the request's connection, and hangs up if that fails. An unsent request would hold it for ever. */
    private static <T> T inspect(HttpClientRequest request, Function<HttpConnection, T> look) {
        try {
            return look.apply(request.connection());
        } catch (RuntimeException e) {
            hangUp(request);
            throw e;
        }
    }

    void close() {
        verifying.close();
        deferring.close();
        legacy.close();
    }

    private Future<Opened> unlessStopped(Opened opened) {
        if (maySend.getAsBoolean()) return Future.succeededFuture(opened);
        hangUp(opened.request());
        return Future.failedFuture(new RedfishErrors.Lost(false));
    }

    private static Future<HttpClientRequest> refuse(
            HttpClientRequest request, CertificateCheck certificateCheck, boolean legacyTls) {
        BmcException why = certificateCheck.untrusted(request.connection(), legacyTls);
        hangUp(request);
        return Future.failedFuture(why);
    }

    /** Drops a request that has not been sent. */
    static void hangUp(HttpClientRequest request) {
        request.exceptionHandler(error -> {}).connection().close();
    }

    private static Throwable explain(Throwable error, boolean legacyTls) {
        if (error instanceof BmcException) return error;
        if (causedBy(error, UnknownHostException.class)) {
            return new BmcException(Kind.NAME_NOT_RESOLVED, "The name of the BMC does not resolve.");
        }
        if (causedBy(error, ConnectTimeoutException.class) || causedBy(error, SslHandshakeTimeoutException.class)) {
            return new RedfishErrors.Lost(true);
        }
        if (causedBy(error, ConnectException.class)) {
            return new BmcException(Kind.CONNECTION_REFUSED, "The BMC refused the connection.");
        }
        // Vert.x wraps whatever ends a handshake, even a dropped connection, in an SSLException of its own.
        if (causedBy(error.getCause(), SSLException.class)) {
            return new BmcException(
                    Kind.REJECTED,
                    "The TLS handshake failed: the BMC speaks plain HTTP on this port, or only outdated TLS."
                            + (legacyTls ? "" : " " + BmcTls.ADVICE));
        }
        return new RedfishErrors.Lost(false, !legacyTls && error instanceof SSLException);
    }

    private static boolean causedBy(@Nullable Throwable error, Class<? extends Throwable> type) {
        return error != null && (type.isInstance(error) || causedBy(error.getCause(), type));
    }
}
