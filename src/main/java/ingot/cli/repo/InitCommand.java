package ingot.cli.repo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import ingot.cli.BaseCommand;
import ingot.cli.CommandError;
import ingot.fleet.read.FleetReader;
import ingot.fleet.source.SourceFile;
import ingot.status.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code ingot init} writes the first files of a fleet repository. */
@Command(name = "init", description = "Start a fleet repository. No file is overwritten.")
public final class InitCommand extends BaseCommand {
    private static final List<String> FILES = List.of("fleet.yaml", "profiles/debian-12.yaml", "hosts/example.yaml");

    @Parameters(paramLabel = "DIR", arity = "0..1", description = "The fleet's folder (default: the current one).")
    private Path dir = Path.of(".");

    @Override
    public Integer call() throws IOException {
        if (Files.exists(dir)) checkNoFleet();
        NewFiles files = new NewFiles();
        for (String name : FILES) {
            try (InputStream in = requireNonNull(InitCommand.class.getResourceAsStream("init/" + name))) {
                files.add(dir.resolve(name), new String(in.readAllBytes(), UTF_8));
            }
        }
        files.write("Name another folder.");
        FILES.forEach(name -> out().println(
                        "Wrote " + Text.plain(dir.resolve(name).normalize().toString())));
        out().println("Next: describe your machines in hosts/ (or use ingot import), run ingot validate, and commit.");
        return FINE;
    }

    /** Refuses a folder that already has ingot documents, where a second Fleet would freeze every host. */
    private void checkNoFleet() {
        if (!Files.isDirectory(dir)) throw CommandError.usage(dir + " is not a directory; name a folder");
        SortedMap<String, SourceFile> files;
        try {
            files = Checkout.read(dir);
        } catch (UncheckedIOException e) {
            throw CommandError.usage("Can't list " + dir + "; check its permissions");
        }
        if (FleetReader.read(files).documents() > 0)
            throw CommandError.problem(
                    "Nothing was written, since " + dir + " already contains ingot documents. Name another folder.");
    }
}
