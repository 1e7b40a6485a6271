package ingot.git.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.git.GitException;
import ingot.git.GitException.Kind;
import ingot.git.GitSettings;
import ingot.git.objects.GitMessages;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpRetryException;
import java.net.Proxy;
import java.net.URL;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.Base64;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.eclipse.jgit.transport.Transport;
import org.eclipse.jgit.transport.TransportHttp;
import org.eclipse.jgit.transport.http.HttpConnection;
import org.eclipse.jgit.transport.http.HttpConnectionFactory;
import org.eclipse.jgit.transport.http.JDKHttpConnection;
import org.jspecify.annotations.Nullable;

/**
 * Reaches a repository over HTTP or HTTPS. The login goes with the first request, so a wrong one is tried only once.
 */
final class HttpAccess implements TransportAccess, HttpConnectionFactory {
    private static final int MAX_TOKEN_BYTES = 16 * 1024;

    private final RepositoryUrl address;
    private final GitSettings settings;
    private TrustManager @Nullable [] trust;
    private @Nullable String secret;
    private @Nullable String encodedLogin;
    private @Nullable String server;
    private int status;

    HttpAccess(RepositoryUrl address, GitSettings settings) {
        this.address = address;
        this.settings = settings;
    }

    @Override
    public void configure(Transport transport) {
        TransportHttp http = (TransportHttp) transport;
        http.setHttpConnectionFactory(this);
        if (settings.caFile() != null) trust = trust(settings.caFile());
        if (settings.tokenFile() != null) {
            secret = token(settings.tokenFile());
            logIn(http, settings.tokenUser(), secret);
        } else if (address.userInfo() != null) {
            String[] login = URLDecoder.decode(
                            address.userInfo().replace("+", "%2B").replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8)
                    .split(":", 2);
            boolean hasPassword = login.length == 2 && !login[1].isEmpty();
            // A name without a password is a token. JGit sends no login without a password, so it gets a dummy one.
            secret = login[hasPassword ? 1 : 0];
            logIn(http, login[0].isEmpty() ? settings.tokenUser() : login[0], hasPassword ? secret : "x-oauth-basic");
        }
    }

    private void logIn(TransportHttp http, String user, String password) {
        encodedLogin = Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
        http.setPreemptiveBasicAuthentication(user, password);
    }

    private static String token(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_TOKEN_BYTES + 1);
            if (bytes.length > MAX_TOKEN_BYTES) throw GitTransport.unreachable("The token file is larger than 16 KiB.");
            String token = new String(bytes, UTF_8).replace("\uFEFF", "").strip();
            if (token.isEmpty()) throw GitTransport.unreachable("The token file is empty.");
            return token;
        } catch (IOException e) {
            throw GitTransport.unreachable(
                    "Can't read the token file: " + GitMessages.sentence(GitMessages.rootText(e)));
        }
    }

    private static TrustManager[] trust(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            KeyStore anchors = KeyStore.getInstance(KeyStore.getDefaultType());
            anchors.load(null, null);
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(in)) {
                anchors.setCertificateEntry("ca" + anchors.size(), certificate);
            }
            if (anchors.size() == 0) throw new CertificateException("it contains no certificate");
            TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init(anchors);
            return factory.getTrustManagers();
        } catch (IOException | GeneralSecurityException e) {
            throw GitTransport.unreachable("Can't read the CA file: " + GitMessages.sentence(GitMessages.rootText(e)));
        }
    }

    @Override
    public HttpConnection create(URL url) throws IOException {
        return create(url, Proxy.NO_PROXY);
    }

    @Override
    public HttpConnection create(URL url, Proxy proxy) throws IOException {
        String target = "%s://%s:%d"
                .formatted(url.getProtocol(), url.getHost(), url.getPort() < 0 ? url.getDefaultPort() : url.getPort());
        if (server == null) server = target;
        if (secret != null && !server.equalsIgnoreCase(target)) {
            throw GitTransport.unreachable(
                    "%s redirects to %s, where ingot does not send its login. Use the repository's new URL."
                            .formatted(address, GitMessages.plain(censor(target))));
        }
        HttpConnection connection = new JDKHttpConnection(url, proxy) {
            @Override
            public int getResponseCode() throws IOException {
                status = super.getResponseCode();
                return status;
            }
        };
        try {
            if (trust != null && url.getProtocol().equals("https")) connection.configure(null, trust, null);
        } catch (GeneralSecurityException e) {
            throw new IOException(e);
        }
        return connection;
    }

    @Override
    public @Nullable GitException explain(Throwable error, boolean pushing) {
        if (GitMessages.has(error, CertificateException.class)) {
            return GitTransport.unreachable("The certificate of %s is not trusted: %s"
                    .formatted(address, GitMessages.sentence(GitMessages.rootText(error))));
        }
        // The JDK reports a 401 to a streamed request by this exception.
        if (status == 401 || GitMessages.has(error, HttpRetryException.class)) {
            return GitTransport.unreachable(
                    (secret == null ? "%s wants a login, and ingot has no token." : "%s refused the login.")
                            .formatted(address));
        }
        if (pushing && (status == 403 || status == 413)) {
            String why = status == 403 ? "the login may not write to it (HTTP 403)" : "it is too large (HTTP 413)";
            return new GitException(Kind.REFUSED, "%s refused the push: %s.".formatted(address, why));
        }
        return status == 403 ? GitTransport.unreachable("%s refused the login (HTTP 403).".formatted(address)) : null;
    }

    @Override
    public String censor(String text) {
        if (secret == null || secret.isEmpty() || encodedLogin == null) return text;
        return text.replace(encodedLogin, "***").replace(secret, "***");
    }
}
