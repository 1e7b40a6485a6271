package ingot.cli.keys;

import ingot.cli.BaseCommand;
import ingot.cli.CommandError;
import ingot.cli.serve.EnvironmentDefaults;
import ingot.git.trust.DaemonSigningKey;
import ingot.secrets.Key;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code ingot signing-key} prints the public key that verifies the daemon's commits. */
@Command(
        name = "signing-key",
        description = "Print the public SSH key that signs the daemon's commits, as a line for Git's allowed signers.",
        defaultValueProvider = EnvironmentDefaults.class)
public final class SigningKeyCommand extends BaseCommand {
    @Option(names = "--key", required = true, paramLabel = "FILE", description = "The daemon's key file. Required.")
    private Path key = Path.of("");

    @Override
    public Integer call() {
        if (!Files.isRegularFile(key)) throw CommandError.problem("There is no key file " + key + ".");
        try {
            out().println(new DaemonSigningKey(Key.load(key)::sign).allowedSigner());
            return FINE;
        } catch (UncheckedIOException e) {
            throw CommandError.problem(String.valueOf(e.getMessage()));
        }
    }
}
