package ingot.cluster.harness;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.BooleanSupplier;

/** Runs a program from PATH, with its output in a file. */
public final class Program implements AutoCloseable {
    private final Process process;
    private final Path log;
    private final Thread reaper;

    /** Starts the command. Since the command is split at white space, give its paths relative to {@code dir}. */
    public Program(Path dir, String command) {
        List<String> words = List.of(command.strip().split("\\s+", -1));
        try {
            log = Files.createTempFile(dir, words.get(0), ".log");
            var builder = new ProcessBuilder(words)
                    .directory(dir.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(Redirect.appendTo(log.toFile()));
            builder.environment()
                    .keySet()
                    .removeIf(name -> name.toUpperCase(Locale.ROOT).matches(".*_PROXY|KUBE.*|ETCD.*"));
            builder.environment().put("HOME", dir.toString());
            process = builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        reaper = new Thread(process::destroyForcibly);
        Runtime.getRuntime().addShutdownHook(reaper);
    }

    public static String run(Path dir, String command) {
        try (var program = new Program(dir, command)) {
            program.awaitEnd();
            assertEquals(0, program.process.exitValue(), program::said);
            return program.said();
        }
    }

    void awaitEnd() {
        Await.until("the program to end", () -> !process.isAlive(), this::said);
    }

    public void await(String what, BooleanSupplier condition) {
        Await.until(
                what,
                () -> {
                    assertTrue(process.isAlive(), this::said);
                    return condition.getAsBoolean();
                },
                this::said);
    }

    String said() {
        try {
            String all = Files.readString(log);
            return all.substring(Math.max(0, all.length() - 20_000));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        Runtime.getRuntime().removeShutdownHook(reaper);
    }
}
