package ingot.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.daemon.DaemonSettings;
import ingot.git.GitSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Checks what the daemon's user may read and write, since the other checks pass for root whatever a file's mode is. */
record UserChecks(DaemonSettings settings, String user, Consumer<Check> report) {
    void run() {
        GitSettings git = settings.git();
        Stream<Path> inputs = Stream.of(
                settings.key(),
                settings.secretsDir(),
                settings.guards().webhookSecret(),
                settings.boot() == null ? null : settings.boot().files(),
                git.tokenFile(),
                git.sshKey(),
                git.knownHosts(),
                git.caFile());
        List<Path> read = Stream.concat(inputs, settings.guards().allowedSigners().stream())
                .filter(Objects::nonNull)
                .filter(Files::exists)
                .toList();
        // A repository on this machine is written by the daemon's own pushes.
        List<Path> written = Stream.of(settings.dataDir(), Path.of(git.url().replaceFirst("^file://", "")))
                .filter(Files::isDirectory)
                .toList();
        List<Check> failures = new ArrayList<>();
        try {
            for (Path path : read)
                firstFound(path, "!", "-readable").ifPresent(file -> failures.add(denied("read", file)));
            for (Path path : written)
                firstFound(path, "-type", "d", "!", "-writable").ifPresent(file -> failures.add(denied("write", file)));
        } catch (IOException e) {
            failures.add(
                    Check.fail("privileges", String.valueOf(e.getMessage()), "Run this as root, or correct --user."));
        }
        if (failures.isEmpty())
            report.accept(Check.ok("privileges", "The user " + user + " may use the daemon's files."));
        failures.forEach(report);
    }

    private Check denied(String verb, String file) {
        return Check.fail(
                "privileges",
                "The user %s can't %s %s.".formatted(user, verb, file),
                "Change the owner or the mode of that file, or of a folder above it.");
    }

    /** Runs {@code find} as the user. Returns the first file that passes the test, or the path if it is out of reach. */
    private Optional<String> firstFound(Path path, String... test) throws IOException {
        List<String> command = new ArrayList<>(List.of("runuser", "-u", user, "--", "find", "-L"));
        command.add(path.toAbsolutePath().toString());
        command.addAll(List.of(test));
        command.addAll(List.of("-print", "-quit"));
        Process find =
                new ProcessBuilder(command).directory(Path.of("/").toFile()).start();
        Optional<String> found =
                new String(find.getInputStream().readAllBytes(), UTF_8).lines().findFirst();
        String complaint = new String(find.getErrorStream().readAllBytes(), UTF_8).strip();
        if (complaint.startsWith("runuser")) throw new IOException(complaint);
        return found.or(() -> complaint.isEmpty() ? Optional.empty() : Optional.of(path.toString()));
    }
}
