package ingot.simulator;

import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.PoolOptions;
import org.jspecify.annotations.Nullable;

/** What a rack's machines share: one event loop, one HTTP client, and the daemon's ports on loopback. */
final class Lan {
    static final String LOOPBACK = "127.0.0.1";

    private static final int MAX_CONNECTIONS = 256;

    final Vertx vertx;
    final Pace pace;
    final HttpClient http;
    /** Zero until the daemon is connected. */
    volatile int dhcpPort;

    volatile int tftpPort;
    volatile @Nullable KubeadmProgram kubeadm;

    private final Context context;

    Lan(Vertx vertx, Pace pace) {
        this.vertx = vertx;
        this.pace = pace;
        context = vertx.getOrCreateContext();
        // Like the installer's curl, machines check the key against a pin and the certificate not at all.
        http = vertx.httpClientBuilder()
                .with(new HttpClientOptions()
                        .setTrustAll(true)
                        .setVerifyHost(false)
                        .setKeepAliveTimeout(10))
                .with(new PoolOptions().setHttp1MaxSize(MAX_CONNECTIONS))
                // A daemon that is killed resets its connections, and the requests on them fail by themselves.
                .withConnectHandler(connection -> connection.exceptionHandler(reset -> {}))
                .build();
    }

    void run(Runnable task) {
        context.runOnContext(none -> task.run());
    }
}
