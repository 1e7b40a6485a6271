package ingot.cli.serve;

import ingot.daemon.Daemon;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code ingot serve} checks its flags and runs the daemon. */
@Command(
        name = "serve",
        description = "Run the daemon.",
        footer = "%nEach flag can also be set by a variable: INGOT_DATA_DIR for --data-dir, and so on.",
        sortOptions = false,
        abbreviateSynopsis = true,
        defaultValueProvider = EnvironmentDefaults.class)
public final class ServeCommand implements Runnable {
    @Mixin
    private final ServeOptions options = new ServeOptions();

    @Override
    public void run() {
        Daemon.serve(options.settings(), options.telemetry(), (provisioner, listening) -> null);
    }
}
