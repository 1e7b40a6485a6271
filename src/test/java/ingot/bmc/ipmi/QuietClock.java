package ingot.bmc.ipmi;

import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.datagram.DatagramPacket;
import io.vertx.core.datagram.DatagramSocket;
import io.vertx.core.impl.VertxInternal;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;

/**
 * Provides a Vert.x with real sockets and virtual timers. Time moves only while no datagram is on its way, so a timer
 * runs out only because a packet was lost, and never because the computer is busy. Everything runs on one event loop.
 */
final class QuietClock implements AutoCloseable {
    private record Timer(long id, long due, Handler<Long> handler) {}

    private final Vertx real = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
    private final Queue<Timer> timers = new PriorityQueue<>(Comparator.comparingLong(Timer::due));
    private long now;
    private long lastId;
    private int onTheirWay;

    @SuppressWarnings("unchecked") // The method's name determines the types of its arguments.
    final Vertx vertx = proxy(VertxInternal.class, (self, method, args) -> switch (method.getName()) {
        case "setTimer" -> set((long) args[0], (Handler<Long>) args[1]);
        case "cancelTimer" -> timers.removeIf(timer -> timer.id() == (long) args[0]);
        case "createDatagramSocket" -> counted((DatagramSocket) method.invoke(real, args));
        default -> method.invoke(real, args);
    });

    private long set(long delay, Handler<Long> handler) {
        timers.add(new Timer(++lastId, now + delay, handler));
        advanceSoon();
        return lastId;
    }

    private void advanceSoon() {
        real.runOnContext(nothing -> {
            if (onTheirWay > 0 || timers.isEmpty()) return;
            Timer next = timers.remove();
            now = next.due();
            next.handler().handle(next.id());
            advanceSoon();
        });
    }

    @SuppressWarnings("unchecked") // The method's name determines the types of its arguments.
    private DatagramSocket counted(DatagramSocket socket) {
        return proxy(DatagramSocket.class, (self, method, args) -> {
            if (method.getName().equals("send")) onTheirWay++;
            if (method.getName().equals("handler")) {
                socket.handler(packet -> {
                    onTheirWay--;
                    ((Handler<DatagramPacket>) args[0]).handle(packet);
                    advanceSoon();
                });
                return self;
            }
            Object result = method.invoke(socket, args);
            // listen returns the socket in a future, and the caller must get the proxy instead.
            if (method.getName().equals("listen")) return ((Future<?>) result).map(self);
            return result;
        });
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }

    @Override
    public void close() {
        real.close().toCompletionStage().toCompletableFuture().join();
    }
}
