package ingot.cluster.wire;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.WebSocket;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;

/**
 * Pings the WebSocket of each watch, to notice when its packets are being lost. Without pings, such a watch looks the
 * same as a quiet one, and behind a load balancer other requests may well succeed.
 *
 * <p>fabric8 has a setting for pings, but its Vert.x client ignores the setting and exposes no socket. This class
 * therefore reaches the sockets through dynamic proxies.
 */
public final class Pings {
    private static final long EVERY_MILLIS = 2000;
    private static final int MAY_MISS = 3;

    private Pings() {}

    /**
     * Returns a wrapper of {@code vertx} that runs {@code onSilence} when a WebSocket of one of its clients stops
     * answering.
     */
    public static Vertx on(Vertx vertx, Runnable onSilence) {
        UnaryOperator<Object> pinged = result -> result instanceof Future<?> opening
                ? opening.onSuccess(opened -> {
                    if (opened instanceof WebSocket socket) ping(vertx, socket, onSilence);
                })
                : result;
        return after(
                Vertx.class,
                vertx,
                "createHttpClient",
                client -> after(HttpClient.class, (HttpClient) client, "webSocket", pinged));
    }

    private static void ping(Vertx vertx, WebSocket socket, Runnable onSilence) {
        var missed = new AtomicInteger();
        socket.pongHandler(pong -> missed.set(0));
        vertx.setPeriodic(EVERY_MILLIS, timer -> {
            if (socket.isClosed()) {
                vertx.cancelTimer(timer);
            } else if (missed.getAndIncrement() < MAY_MISS) {
                socket.writePing(Buffer.buffer());
            } else {
                vertx.cancelTimer(timer);
                onSilence.run();
            }
        });
    }

    private static <T> T after(Class<T> type, T target, String name, UnaryOperator<Object> change) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (self, method, args) -> {
            try {
                Object result = method.invoke(target, args);
                return method.getName().equals(name) ? change.apply(result) : result;
            } catch (InvocationTargetException e) {
                throw e.getTargetException();
            }
        }));
    }
}
