package ingot.bmc.redfish;

import ingot.bmc.BmcException;
import ingot.fleet.BmcSpec.Trust;
import ingot.status.report.BmcFault.Kind;
import io.netty.channel.ConnectTimeoutException;
import io.netty.handler.ssl.SslHandshakeTimeoutException;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Opens connections to BMCs, and hands out an unsent request only if the connection's certificate is trusted. */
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

    Future<HttpClientRequest> open(RequestOptions options, CertificateCheck certificateCheck, boolean legacyTls) {
        Future<HttpClientRequest> opened;
        if (!options.isSsl()) {
            opened = deferring.request(options);
        } else if (certificateCheck.trust() instanceof Trust.SystemStore && !legacyTls) {
            opened = verifying
                    .request(options)
                    .recover(error -> causedBy(error, CertificateException.class)
                            // A failed handshake keeps no certificate, so connect again to learn the fingerprint.
                            ? deferring
                                    .request(options)
                                    .compose(request -> refuse(request, certificateCheck, legacyTls))
                            : Future.failedFuture(error));
        } else {
            opened = (legacyTls ? legacy : deferring)
                    .request(options)
                    .compose(request -> certificateCheck.trusts(request.connection())
                            ? Future.succeededFuture(request)
                            : refuse(request, certificateCheck, legacyTls));
        }
        return opened.compose(this::unlessStopped).recover(error -> Future.failedFuture(explain(error, legacyTls)));
    }

    void close() {
        verifying.close();
        deferring.close();
        legacy.close();
    }

    private Future<HttpClientRequest> unlessStopped(HttpClientRequest request) {
        if (maySend.getAsBoolean()) return Future.succeededFuture(request);
        hangUp(request);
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
