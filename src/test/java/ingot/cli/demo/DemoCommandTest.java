package ingot.cli.demo;

import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.boot.harness.Waits;
import ingot.simulator.SimulatedHost;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DemoCommandTest {
    /** A reader may follow both, and a key that is appended to one Host twice makes that Host invalid. */
    @Test
    void theDemoSuggestsOtherHostsThanTheGuideUses() throws IOException {
        String guide = Files.readString(Path.of("docs/guide/demo.md"));
        try (DemoSite site = DemoSite.build()) {
            assertEquals(
                    List.of(),
                    Stream.of(site.suggestedWorker(true), site.suggestedWorker(false))
                            .map(SimulatedHost::name)
                            .filter(guide::contains)
                            .toList());
        }
    }

    /** The category is Vert.x's own business and may change with an upgrade, so it is taken from a real warning. */
    @Test
    void theDemoSwitchesOffTheWarningsOfABlockedThread() {
        var category = new CompletableFuture<String>();
        Handler listener = new Handler() {
            @Override
            public void publish(LogRecord record) {
                if (String.valueOf(record.getMessage()).contains("has been blocked"))
                    category.complete(record.getLoggerName());
            }

            @Override
            public void flush() {}

            @Override
            public void close() {}
        };
        Logger root = Logger.getLogger("");
        root.addHandler(listener);
        Vertx vertx = Vertx.vertx(new VertxOptions()
                .setEventLoopPoolSize(1)
                .setBlockedThreadCheckInterval(20)
                .setMaxEventLoopExecuteTime(TimeUnit.MILLISECONDS.toNanos(20)));
        try {
            vertx.runOnContext(nothing -> category.join());
            assertEquals("OFF", DemoCommand.LOG_LEVELS.get(Waits.result(category)));
        } finally {
            category.complete("");
            root.removeHandler(listener);
            Waits.result(vertx.close().toCompletionStage());
        }
    }
}
