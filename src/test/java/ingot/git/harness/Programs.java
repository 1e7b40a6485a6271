package ingot.git.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Runs other programs, without the user's own Git settings. */
public final class Programs {
    private Programs() {}

    public record Result(int status, String said) {}

    public static ProcessBuilder builder(Path dir, String... command) {
        ProcessBuilder builder = new ProcessBuilder(command).directory(dir.toFile());
        builder.environment()
                .putAll(Map.of(
                        "GIT_CONFIG_GLOBAL", "/dev/null",
                        "GIT_CONFIG_NOSYSTEM", "1",
                        "GIT_AUTHOR_NAME", "operator",
                        "GIT_AUTHOR_EMAIL", "operator@example.com",
                        "GIT_COMMITTER_NAME", "operator",
                        "GIT_COMMITTER_EMAIL", "operator@example.com"));
        return builder;
    }

    public static Result attempt(Path dir, String... command) throws IOException {
        Process process = builder(dir, command).redirectErrorStream(true).start();
        process.getOutputStream().close();
        String said = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Result(process.onExit().join().exitValue(), said.strip());
    }

    public static String run(Path dir, String... command) throws IOException {
        Result result = attempt(dir, command);
        assertEquals(0, result.status(), result.said());
        return result.said();
    }

    public static String git(Path dir, String... arguments) throws IOException {
        return run(dir, Stream.concat(Stream.of("git"), Stream.of(arguments)).toArray(String[]::new));
    }

    public static void hook(Path repository, String name, String script) throws IOException {
        Path file = Files.createDirectories(repository.resolve("hooks")).resolve(name);
        Files.writeString(file, "#!/bin/sh\n" + script + "\n");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }

    public static List<String> java(Class<?> main, String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
        command.addAll(List.of(arguments));
        return command;
    }

    /** Polls until the condition is true. Only the test's timeout ends the wait otherwise. */
    public static void until(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) TimeUnit.MILLISECONDS.sleep(10);
    }
}
