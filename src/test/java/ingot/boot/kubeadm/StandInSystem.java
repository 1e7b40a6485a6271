package ingot.boot.kubeadm;

import ingot.boot.harness.Waits;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A directory that a node's scripts treat as the root file system. Their PATH has only stand-ins and harmless tools.
 */
final class StandInSystem {
    private static final List<String> TOOLS =
            List.of("base64", "cat", "chmod", "cp", "curl", "date", "head", "mkdir", "mv", "rm", "sed", "tail", "tr");

    private final Path root;
    private final List<Process> started = new ArrayList<>();

    StandInSystem(Path root) throws IOException {
        this.root = root;
        Files.createDirectories(path("bin"));
        for (String tool : TOOLS) Files.copy(find(tool), path("bin/" + tool));
        program("sleep", "exec '" + find("sleep") + "' 0.02");
        program("sync", "");
    }

    static Path find(String tool) {
        return Stream.of(System.getenv("PATH").split(":", -1))
                .map(directory -> Path.of(directory, tool))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new AssertionError(tool + " is not on PATH"));
    }

    Path path(String name) {
        return root.resolve(name);
    }

    /** Installs a stand-in program, which runs with the root as its working directory. */
    void program(String name, String body) throws IOException {
        write("draft", "#!/bin/sh\n" + body + "\n");
        Files.setPosixFilePermissions(path("draft"), PosixFilePermissions.fromString("rwx------"));
        Files.move(path("draft"), path("bin/" + name), StandardCopyOption.ATOMIC_MOVE);
    }

    void write(String name, String text) throws IOException {
        Files.createDirectories(path(name).getParent());
        Files.writeString(path(name), text);
    }

    /** Returns the file's text without the root's path, or an empty string if there is no such file. */
    String read(String name) {
        try {
            return Files.exists(path(name)) ? Files.readString(path(name)).replace(root.toString(), "") : "";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Starts the script, with its output going to the file {@code console}. */
    Process start(String script, String argument) throws IOException {
        write("script", script);
        var builder = new ProcessBuilder("/bin/sh", "script", argument)
                .directory(root.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(path("console").toFile()));
        builder.environment().clear();
        builder.environment().put("PATH", path("bin").toString());
        builder.environment().put("INGOT_ROOT", root.toString());
        Process process = builder.start();
        started.add(process);
        return process;
    }

    void cutPower() {
        for (Process process : started) {
            List<ProcessHandle> children = process.descendants().toList();
            Waits.result(process.destroyForcibly().onExit());
            children.forEach(ProcessHandle::destroyForcibly);
        }
        started.clear();
    }
}
