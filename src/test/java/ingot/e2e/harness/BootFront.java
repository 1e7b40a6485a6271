package ingot.e2e.harness;

import ingot.simulator.FreePorts;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetSocket;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for a Kubernetes Service in front of several daemons. Two fixed ports on loopback lead to whichever daemon
 * last passed its readiness probe.
 */
public final class BootFront implements AutoCloseable {
    private static final String LOOPBACK = "127.0.0.1";

    public final int port = FreePorts.inARow(2);

    private final Vertx vertx = Vertx.vertx(
            new VertxOptions().setEventLoopPoolSize(1).setMaxEventLoopExecuteTime(TimeUnit.MINUTES.toNanos(1)));
    private final NetClient client = vertx.createNetClient();
    private final HttpClient prober = vertx.httpClientBuilder()
            .withConnectHandler(connection -> connection.exceptionHandler(reset -> {}))
            .build();
    private volatile @Nullable Integer target;

    public BootFront() {
        for (int offset : new int[] {0, 1})
            join(vertx.createNetServer()
                    .connectHandler(near -> forward(near, offset))
                    .listen(port + offset, LOOPBACK));
    }

    /**
     * Adds the daemon that these flags start. While that daemon is ready, the machines' DHCP and TFTP requests reach it
     * too.
     */
    public void add(Flags flags) {
        probe(flags.listen().port(), flags.bootPort(), flags.cabling());
    }

    private void probe(int adminPort, int bootPort, Runnable cabling) {
        prober.request(new RequestOptions()
                        .setMethod(HttpMethod.GET)
                        .setAbsoluteURI("http://" + LOOPBACK + ":" + adminPort + "/readyz")
                        .setTimeout(5000))
                .compose(request -> request.send())
                .onComplete(answer -> {
                    if (answer.succeeded() && answer.result().statusCode() == 200) {
                        target = bootPort;
                        cabling.run();
                    } else if (Integer.valueOf(bootPort).equals(target)) target = null;
                    vertx.setTimer(200, id -> probe(adminPort, bootPort, cabling));
                });
    }

    private void forward(NetSocket near, int offset) {
        Integer to = target;
        near.exceptionHandler(reset -> {});
        if (to == null) {
            near.close();
            return;
        }
        near.pause();
        client.connect(to + offset, LOOPBACK).onFailure(refused -> near.close()).onSuccess(far -> {
            near.pipeTo(far);
            far.pipeTo(near);
        });
    }

    private static void join(Future<?> future) {
        future.toCompletionStage().toCompletableFuture().join();
    }

    @Override
    public void close() {
        join(vertx.close());
    }
}
