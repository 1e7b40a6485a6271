package ingot.daemon;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.bmc.SerialConsole;
import ingot.boot.harness.Waits;
import ingot.status.Transition;
import ingot.status.host.Attempt;
import ingot.status.host.HostDraft;
import ingot.status.host.HostRecord;
import ingot.status.host.MachineId;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConsoleCapturesTest {
    private static final class Line implements SerialConsole {
        final CompletableFuture<Void> end = new CompletableFuture<>();

        @Override
        public void send(byte[] input) {}

        @Override
        public CompletionStage<Void> ended() {
            return end;
        }

        @Override
        public void close() {
            end.complete(null);
        }
    }

    private final Vertx vertx = Vertx.vertx();
    private final Line line = new Line();
    private final Consoles consoles =
            new Consoles(vertx.getOrCreateContext(), (host, output) -> CompletableFuture.completedFuture(line));

    @AfterEach
    void stop() {
        Waits.result(vertx.close().toCompletionStage());
    }

    private static HostRecord installing() {
        HostDraft host = HostRecord.NEW.edit();
        var machine = new MachineId("ipmi://192.0.2.1", null, null, null);
        host.attempt =
                new Attempt("a1", "a", Attempt.Purpose.INSTALL, Attempt.Step.INSTALL, machine, false, null, null, null);
        return host.build();
    }

    private void check(ConsoleCaptures captures, HostRecord record) {
        Waits.result(CompletableFuture.runAsync(() -> captures.endLeftovers(Map.of("a", record)), consoles));
    }

    @Test
    void theConsoleIsFreedEvenIfNoEventSaysThatTheAttemptHasEnded(@TempDir Path dir) {
        try (var logs = new HostLogs(new LogFiles(dir, 0), notice -> {})) {
            var captures = new ConsoleCaptures(consoles, logs);
            captures.accept(
                    new HostEvent.StatusChanged(new Transition("a", HostRecord.NEW, installing(), Instant.EPOCH)));
            // The first records are older than the event, and the last are newer.
            for (HostRecord record : List.of(HostRecord.NEW, installing(), installing(), HostRecord.NEW))
                check(captures, record);
            assertFalse(line.end.isDone());

            check(captures, HostRecord.NEW);
            assertTrue(line.end.isDone());
        }
    }
}
