package ingot.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.bmc.BmcException;
import ingot.bmc.SerialConsole;
import ingot.boot.harness.Waits;
import ingot.status.report.BmcFault;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Covers what a simulated BMC never does: ending a console by itself, and opening one late. */
class ConsolesTest {
    private record Line(Consumer<byte[]> output, CompletableFuture<SerialConsole> opening, CompletableFuture<Void> end)
            implements SerialConsole {
        @Override
        public void send(byte[] input) {
            output.accept(input);
        }

        @Override
        public CompletionStage<Void> ended() {
            return end;
        }

        @Override
        public void close() {
            end.complete(null);
        }

        Line grant() {
            opening.complete(this);
            return this;
        }
    }

    private static final class Viewer implements Consoles.Viewer {
        final List<String> heard = new CopyOnWriteArrayList<>();

        @Override
        public void opened() {
            heard.add("open");
        }

        @Override
        public void output(byte[] bytes) {
            heard.add(new String(bytes, UTF_8));
        }

        @Override
        public void lost(@Nullable BmcFault fault) {
            heard.add(fault == null ? "lost" : fault.detail());
        }

        void await(String... news) {
            Waits.until("the viewer hears it all", () -> heard.size() >= news.length);
            assertEquals(List.of(news), heard);
        }
    }

    private final Vertx vertx = Vertx.vertx();
    private final BlockingQueue<Line> asked = new LinkedBlockingQueue<>();
    private final Viewer viewer = new Viewer();
    private final Consoles consoles = new Consoles(vertx.getOrCreateContext(), (host, output) -> {
        var line = new Line(output, new CompletableFuture<>(), new CompletableFuture<>());
        asked.add(line);
        return line.opening();
    });

    @AfterEach
    void stop() {
        Waits.result(vertx.close().toCompletionStage());
    }

    private Line next() throws InterruptedException {
        return requireNonNull(asked.poll(2, TimeUnit.MINUTES));
    }

    private void run(Runnable task) {
        Waits.result(CompletableFuture.runAsync(task, consoles));
    }

    @Test
    void aConsoleThatTheBmcEndsIsOpenedAgain() throws InterruptedException {
        run(() -> consoles.join("a", viewer));
        next().grant().close();
        next().opening().completeExceptionally(new BmcException(BmcFault.Kind.REJECTED, "not now"));
        run(() -> consoles.type("a", "stale".getBytes(UTF_8)));
        next().grant();
        viewer.await("open", "lost", "not now", "open");
        run(() -> consoles.type("a", "echo".getBytes(UTF_8)));
        viewer.await("open", "lost", "not now", "open", "echo");
    }

    @Test
    void aConsoleThatOpensAfterItsViewerLeftIsFreed() throws InterruptedException {
        run(() -> consoles.join("a", viewer));
        run(() -> consoles.leave("a", viewer));
        Waits.result(next().grant().ended());
        viewer.await();
    }

    @Test
    void theNextViewerGetsAConsoleThatIsStillOpening() throws InterruptedException {
        var first = new Viewer();
        run(() -> consoles.join("a", first));
        run(() -> consoles.leave("a", first));
        run(() -> consoles.join("a", viewer));
        next().grant();
        viewer.await("open");
        assertTrue(asked.isEmpty());
    }
}
