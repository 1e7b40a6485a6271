package ingot.cli.keys;

import static java.util.Objects.requireNonNull;

import ingot.cli.BaseCommand;
import ingot.cli.CommandError;
import ingot.cli.serve.EnvironmentDefaults;
import ingot.secrets.Key;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code ingot recipient} prints the age recipient of the daemon's key. */
@Command(
        name = "recipient",
        description = "Print the public half of the daemon's key, to which Secrets are encrypted.",
        footer = "%nThe variable INGOT_KEY can replace --key.",
        defaultValueProvider = EnvironmentDefaults.class,
        sortOptions = false)
public final class RecipientCommand extends BaseCommand {
    @Option(
            names = "--key",
            paramLabel = "FILE",
            required = true,
            description = "The daemon's key file: its --key, by default the file named key in its data directory.")
    private @Nullable Path key;

    @Option(names = "--create", description = "Make the key if it is missing, as the daemon's first start would.")
    private boolean create;

    @Override
    public Integer call() {
        Path file = requireNonNull(key);
        if (!create && Files.notExists(file))
            throw CommandError.problem(
                    "There is no key file " + file + ". Name the daemon's, or make one with --create.");
        try {
            out().println((create ? Key.loadOrCreate(file) : Key.load(file)).recipient());
        } catch (UncheckedIOException e) {
            throw CommandError.problem(String.valueOf(e.getMessage()));
        }
        return FINE;
    }
}
