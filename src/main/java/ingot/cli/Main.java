package ingot.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.cli.decision.AcceptCommand;
import ingot.cli.decision.ConfirmCommand;
import ingot.cli.decision.ExcludeCommand;
import ingot.cli.decision.ForgetCommand;
import ingot.cli.decision.ReadmitCommand;
import ingot.cli.decision.RebootCommand;
import ingot.cli.decision.ReinstallCommand;
import ingot.cli.decision.RescueCommand;
import ingot.cli.decision.RetryCommand;
import ingot.cli.demo.DemoCommand;
import ingot.cli.inspect.ConsoleCommand;
import ingot.cli.inspect.DiagCommand;
import ingot.cli.inspect.KubeconfigCommand;
import ingot.cli.inspect.LogsCommand;
import ingot.cli.keys.RecipientCommand;
import ingot.cli.keys.SigningKeyCommand;
import ingot.cli.keys.TrustCommand;
import ingot.cli.repo.ImportCommand;
import ingot.cli.repo.InitCommand;
import ingot.cli.repo.PlanCommand;
import ingot.cli.repo.SchemaCommand;
import ingot.cli.repo.ValidateCommand;
import ingot.cli.serve.DoctorCommand;
import ingot.cli.serve.ServeCommand;
import ingot.cli.status.StatusCommand;
import ingot.cli.status.WatchCommand;
import ingot.daemon.DaemonSettings;
import ingot.daemon.StartException;
import ingot.git.GitException;
import ingot.status.Text;
import io.quarkus.runtime.annotations.QuarkusMain;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/**
 * The entry point of the {@code ingot} program. Only {@code serve} and {@code demo} start Quarkus; the other commands
 * start quickly and bind no port.
 */
@QuarkusMain
@Command(
        name = "ingot",
        description = "Turns a Git repository into running servers and Kubernetes clusters.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        versionProvider = Main.Release.class,
        synopsisSubcommandLabel = "COMMAND")
public final class Main {
    private Main() {}

    public static void main(String... args) {
        System.setProperty("java.util.logging.manager", "org.jboss.logmanager.LogManager");
        System.exit(commandLine(args.length == 0 ? "" : args[0]).execute(args));
    }

    public static CommandLine commandLine() {
        return commandLine("");
    }

    /**
     * Builds the parser. Reading the options of all commands takes a fifth of a second, so if the first argument names
     * a command, only that command is set up.
     */
    private static CommandLine commandLine(String first) {
        List<Object> all = List.of(
                new ServeCommand(),
                new DoctorCommand(),
                new InitCommand(),
                new ImportCommand(),
                new ValidateCommand(),
                new PlanCommand(),
                new ConfirmCommand(),
                new StatusCommand(),
                new WatchCommand(),
                new DiagCommand(),
                new LogsCommand(),
                new ConsoleCommand(),
                new KubeconfigCommand(),
                new AcceptCommand(),
                new RebootCommand(),
                new ReinstallCommand(),
                new RescueCommand(),
                new ExcludeCommand(),
                new ReadmitCommand(),
                new RetryCommand(),
                new ForgetCommand(),
                new TrustCommand(),
                new RecipientCommand(),
                new SigningKeyCommand(),
                new DemoCommand(),
                new SchemaCommand(),
                new CompletionCommand());
        List<Object> named = all.stream()
                .filter(each ->
                        each.getClass().getAnnotation(Command.class).name().equals(first))
                .toList();
        var line = new CommandLine(new Main());
        (named.isEmpty() ? all : named).forEach(line::addSubcommand);
        return line
                // Java 17 would take the encoding from the locale, and a CI job often has no locale.
                .setOut(new PrintWriter(System.out, true, UTF_8))
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .registerConverter(Duration.class, Converters::duration)
                .registerConverter(DaemonSettings.Address.class, Converters::address)
                .setParameterExceptionHandler((error, args) -> {
                    PrintWriter err = error.getCommandLine().getErr();
                    err.println(Text.plain(String.valueOf(error.getMessage())));
                    CommandLine.UnmatchedArgumentException.printSuggestions(error, err);
                    err.println("See " + error.getCommandLine().getCommandSpec().qualifiedName() + " --help.");
                    return CommandLine.ExitCode.USAGE;
                })
                .setExecutionExceptionHandler((error, command, parsed) -> {
                    if (!(error instanceof CommandError
                            || error instanceof StartException
                            || error instanceof GitException)) throw error;
                    command.getErr().println(Text.plain(String.valueOf(error.getMessage())));
                    return error instanceof CommandError refusal ? refusal.status : 1;
                });
    }

    static final class Release implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"ingot " + Main.class.getPackage().getImplementationVersion()};
        }
    }
}
