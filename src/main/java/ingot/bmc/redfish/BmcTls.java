package ingot.bmc.redfish;

import io.netty.handler.ssl.ApplicationProtocolConfig;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.IdentityCipherSuiteFilter;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import io.vertx.core.net.JdkSSLEngineOptions;
import io.vertx.core.spi.tls.SslContextFactory;
import java.security.GeneralSecurityException;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.jsse.provider.BouncyCastleJsseProvider;

/**
 * Chooses the cryptography for BMCs. Recent Java runtimes refuse RSA key exchange, and can allow it only for the whole
 * process. So the BMCs with {@code legacyTls} are reached through Bouncy Castle, and Git, images and clusters are no
 * weaker for it.
 */
public final class BmcTls {
    static final String ADVICE = "If it has only RSA key exchange, set bmc.legacyTls: true.";

    /** Bouncy Castle logs each handshake. The field keeps the logger, and so its level, alive. */
    private static final Logger CHATTER = Logger.getLogger("org.bouncycastle.jsse");

    private static final List<String> RSA_SUITES = List.of(
            "TLS_RSA_WITH_AES_256_GCM_SHA384",
            "TLS_RSA_WITH_AES_128_GCM_SHA256",
            "TLS_RSA_WITH_AES_256_CBC_SHA256",
            "TLS_RSA_WITH_AES_128_CBC_SHA256",
            "TLS_RSA_WITH_AES_256_CBC_SHA",
            "TLS_RSA_WITH_AES_128_CBC_SHA");

    private BmcTls() {}

    /** Returns the runtime's suites without RSA key exchange, so that a BMC fares the same on every runtime. */
    public static List<String> usualSuites() {
        try {
            return Stream.of(SSLContext.getDefault().getDefaultSSLParameters().getCipherSuites())
                    .filter(suite -> !suite.startsWith("TLS_RSA_"))
                    .toList();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Returns a context for a BMC with {@code legacyTls}. Its connections must be given {@link #legacySuites}. */
    public static SSLContext legacyContext(TrustManager... trust) {
        CHATTER.setLevel(Level.SEVERE);
        try {
            SSLContext context =
                    SSLContext.getInstance("TLS", new BouncyCastleJsseProvider(new BouncyCastleProvider()));
            context.init(null, trust, null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Returns the context's own suites, followed by those with RSA key exchange. */
    public static List<String> legacySuites(SSLContext context) {
        return Stream.concat(Stream.of(context.getDefaultSSLParameters().getCipherSuites()), RSA_SUITES.stream())
                .distinct()
                .toList();
    }

    /** Makes a Vert.x client use {@link #legacyContext}, and complete any handshake. */
    static final class LegacyEngine extends JdkSSLEngineOptions {
        @Override
        public JdkSSLEngineOptions copy() {
            return this;
        }

        @Override
        public SslContextFactory sslContextFactory() {
            return () -> {
                SSLContext context = legacyContext(InsecureTrustManagerFactory.INSTANCE.getTrustManagers());
                return new JdkSslContext(
                        context,
                        true,
                        legacySuites(context),
                        IdentityCipherSuiteFilter.INSTANCE,
                        ApplicationProtocolConfig.DISABLED,
                        ClientAuth.NONE,
                        null,
                        false);
            };
        }
    }
}
