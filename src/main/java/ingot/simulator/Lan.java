package ingot.simulator;

import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.PoolOptions;
import org.jspecify.annotations.Nullable;

/** The network that a rack's machines share: one event loop, one HTTP client, and the daemon's ports on loopback. */
final class Lan {
    static final String LOOPBACK = "127.0.0.1";

    private static final int MAX_CONNECTIONS = 256;

    final Vertx vertx;
    final Pace pace;
    final HttpClient http;
    /** The daemon's ports are zero until {@link Rack#connect} is called. */
    volatile int dhcpPort;

    volatile int tftpPort;
    volatile @Nullable KubeadmProgram kubeadm;

    private final Context context;

    Lan(Vertx vertx, Pace pace) {
        this.vertx = vertx;
        this.pace = pace;
        context = vertx.getOrCreateContext();
        // Like the installer's curl, machines check the server's key against a pin and do not check its certificate.
        http = vertx.httpClientBuilder()
                .with(new HttpClientOptions()
                        .setTrustAll(true)
                        .setVerifyHost(false)
                        .setKeepAliveTimeout(10))
                .with(new PoolOptions().setHttp1MaxSize(MAX_CONNECTIONS))
                // A daemon that is killed resets its connections. The requests on them fail and report that, so this
                // handler need not.
                .withConnectHandler(connection -> connection.exceptionHandler(reset -> {}))
                .build();
    }

    void run(Runnable task) {
        context.runOnContext(none -> task.run());
    }
}
