package ingot.cluster.wire;

import com.fasterxml.jackson.core.JacksonException;
import ingot.status.cluster.ClusterView.Trouble;
import ingot.status.cluster.ClusterView.Trouble.Kind;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.netty.channel.ConnectTimeoutException;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.SslHandshakeTimeoutException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.UnknownHostException;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reports a failed request. The message is a clause about the server, such as "does not answer", and is the same at
 * each try.
 */
public final class RequestFault extends RuntimeException {
    private static final int MAX_WORDS = 500;

    private final Kind kind;
    private final int code;

    private RequestFault(Kind kind, int code, String clause) {
        super(clause, null, false, false);
        this.kind = kind;
        this.code = code;
    }

    public static RequestFault unreachable(String clause) {
        return new RequestFault(Kind.UNREACHABLE, 0, clause);
    }

    public static RequestFault silent() {
        return unreachable("does not answer");
    }

    /** Returns the fault for an HTTP error status. {@code words} is the server's own message, and may be empty. */
    public static RequestFault answer(int code, @Nullable String words) {
        String line = words == null
                ? ""
                : words.replaceAll("[\\s\\p{Cntrl}]+", " ").strip().replaceAll("\\.$", "");
        if (line.length() > MAX_WORDS) line = line.substring(0, MAX_WORDS) + "…";
        return new RequestFault(
                code == 401 || code == 403 ? Kind.REFUSED : Kind.UNREACHABLE,
                code,
                "answers " + code + (line.isEmpty() ? "" : ": " + line));
    }

    public static RequestFault of(Throwable failure) {
        for (Throwable cause : causes(failure).toList()) {
            if (cause instanceof RequestFault fault) return fault;
            if (cause instanceof KubernetesClientException refusal && refusal.getCode() > 0)
                return answer(
                        refusal.getCode(),
                        refusal.getStatus() == null ? null : refusal.getStatus().getMessage());
        }
        if (has(failure, CertificateExpiredException.class)) return unreachable("has a certificate that has expired");
        if (has(failure, CertificateNotYetValidException.class))
            return unreachable("has a certificate that is not valid yet by the daemon's clock");
        if (has(failure, CertPathBuilderException.class, CertPathValidatorException.class))
            return new RequestFault(Kind.STRANGER, 0, "has a certificate from another authority than this cluster's");
        if (has(failure, CertificateException.class))
            return unreachable("has a certificate that does not bear that name or address");
        if (has(failure, UnknownHostException.class)) return unreachable("has a name that does not resolve");
        if (has(
                failure,
                TimeoutException.class,
                ConnectTimeoutException.class,
                SslHandshakeTimeoutException.class,
                NoRouteToHostException.class)) return silent();
        if (has(failure, ConnectException.class)) return unreachable("refuses the connection");
        if (has(failure, NotSslRecordException.class)) return unreachable("does not speak TLS");
        if (has(failure, JacksonException.class)) return unreachable("gives an answer that can't be read");
        return unreachable("drops the connection");
    }

    private static boolean has(Throwable failure, Class<?>... types) {
        return causes(failure).anyMatch(cause -> Stream.of(types).anyMatch(type -> type.isInstance(cause)));
    }

    private static Stream<Throwable> causes(Throwable failure) {
        return Stream.iterate(failure, cause -> cause != null, Throwable::getCause)
                .limit(20);
    }

    /** Returns the HTTP status, or 0 if there was no answer. */
    public int code() {
        return code;
    }

    public String sentence(String server) {
        return server + " " + getMessage() + ".";
    }

    public Trouble trouble(String server) {
        return new Trouble(kind, sentence(server));
    }
}
