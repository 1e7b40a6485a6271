package ingot.cli.keys;

import ingot.bmc.redfish.BmcTls;
import ingot.fleet.BmcAddress;
import ingot.fleet.BmcSpec;
import ingot.fleet.Digests;
import ingot.status.Condition;
import ingot.status.Reason;
import ingot.status.host.HostRecord;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** Finds the fingerprint of a BMC's certificate. */
final class BmcPinProbe {
    private static final int TIMEOUT_MILLIS = 10_000;

    /** The result of a probe. If the fingerprint is null, {@code failure} says why. */
    record Seen(@Nullable String fingerprint, String failure) {}

    private BmcPinProbe() {}

    /** Connects to the BMC, and ends the handshake at its certificate, so that no request can be sent. */
    static Seen at(BmcSpec bmc) {
        BmcAddress address = bmc.address();
        boolean legacy = bmc.tuning().legacyTls();
        CertificateRecorder recorder = new CertificateRecorder();
        String failure = "the BMC showed no certificate";
        try (Socket socket = new Socket(Proxy.NO_PROXY)) {
            socket.connect(new InetSocketAddress(address.host(), address.port()), TIMEOUT_MILLIS);
            socket.setSoTimeout(TIMEOUT_MILLIS);
            SSLContext context = legacy ? BmcTls.legacyContext(recorder) : SSLContext.getInstance("TLS");
            if (!legacy) context.init(null, new TrustManager[] {recorder}, null);
            try (var tls =
                    (SSLSocket) context.getSocketFactory().createSocket(socket, address.host(), address.port(), true)) {
                tls.setEnabledCipherSuites(
                        (legacy ? BmcTls.legacySuites(context) : BmcTls.usualSuites()).toArray(String[]::new));
                tls.startHandshake();
            }
        } catch (UnknownHostException e) {
            failure = "the BMC's name does not resolve";
        } catch (ConnectException e) {
            failure = "the BMC refused the connection";
        } catch (SocketTimeoutException e) {
            failure = "the BMC did not answer";
        } catch (SSLException e) {
            failure =
                    legacy ? "the TLS handshake failed" : "the TLS handshake failed; an old BMC may need bmc.legacyTls";
        } catch (IOException e) {
            failure = "the connection failed";
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
        return new Seen(recorder.fingerprint, failure);
    }

    /** Returns the fingerprint that the daemon has refused at this very address, or null if the record has none. */
    static @Nullable String inStatus(HostRecord record, BmcAddress address) {
        Condition trouble = record.condition(Condition.BMC_REACHABLE);
        Reason reason = trouble == null ? record.reason() : trouble.reason();
        Matcher said = Pattern.compile(
                        Pattern.quote("BMC " + address + ": ") + ".*fingerprint is (sha256:[0-9a-f]{64})\\.")
                .matcher(trouble == null ? record.message() : trouble.message());
        return reason == Reason.BMC_TLS_UNTRUSTED && said.find() ? said.group(1) : null;
    }

    private static final class CertificateRecorder implements X509TrustManager {
        private @Nullable String fingerprint;

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String authType) throws CertificateException {
            fingerprint = "sha256:" + Digests.sha256(chain[0].getEncoded());
            throw new CertificateException("only looking");
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
            throw new CertificateException("not a server");
        }

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
