package ingot.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.bmc.SerialConsole;
import ingot.boot.harness.Waits;
import ingot.status.Reason;
import ingot.status.Transition;
import ingot.status.host.Attempt;
import ingot.status.host.Failure;
import ingot.status.host.HostDraft;
import ingot.status.host.HostRecord;
import ingot.status.host.Install;
import ingot.status.host.InstallInputs;
import ingot.status.host.MachineId;
import ingot.status.host.Milestone;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.stream.Stream;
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
    private final CompletableFuture<Consumer<byte[]>> printer = new CompletableFuture<>();
    private final Consoles consoles = new Consoles(vertx.getOrCreateContext(), (host, output) -> {
        printer.complete(output);
        return CompletableFuture.completedFuture(line);
    });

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
            var captures = new ConsoleCaptures(consoles, logs, host -> CompletableFuture.completedStage(true));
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

    @Test
    void whatTheSetUpOfAHostWithSecretsPrintsIsNotKept(@TempDir Path dir) throws IOException {
        HostDraft failed = HostRecord.NEW.edit();
        var inputs =
                new InstallInputs("", null, List.of(), List.of(), new TreeMap<>(Map.of(InstallInputs.SECRETS, "s")));
        failed.install = Install.unstamped("a1", 0).madeFrom(inputs);
        failed.failure = new Failure(
                Reason.SET_UP_FAILED, "", Milestone.JOINED, 1, 1, Instant.EPOCH, false, false, null, List.of());
        try (var logs = new HostLogs(new LogFiles(dir, 0), notice -> {})) {
            var captures = new ConsoleCaptures(consoles, logs, host -> CompletableFuture.completedStage(true));
            captures.accept(
                    new HostEvent.StatusChanged(new Transition("a", HostRecord.NEW, installing(), Instant.EPOCH)));
            for (String piece : List.of("Loading Linux\n[ 9.1] cloud-", "init[612]: + login hunter2\n"))
                Waits.result(printer).accept(piece.getBytes(UTF_8));
            captures.accept(
                    new HostEvent.StatusChanged(new Transition("a", installing(), failed.build(), Instant.EPOCH)));
            Waits.result(line.end);
        }
        var kept = new StringBuilder();
        try (Stream<Path> files = Files.walk(dir)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) kept.append(Files.readString(file));
        }
        assertTrue(kept.toString().contains("Loading Linux"), kept::toString);
        assertFalse(kept.toString().contains("hunter2"), kept::toString);
    }
}
