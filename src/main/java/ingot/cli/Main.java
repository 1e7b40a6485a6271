package ingot.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.daemon.Settings;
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

/** The entry point. Only {@code serve} and {@code demo} start Quarkus; the other commands are quick and bind no port. */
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

    static CommandLine commandLine() {
        return commandLine("");
    }

    /** Learning every command's options takes a fifth of a second, so one that is named is set up alone. */
    private static CommandLine commandLine(String first) {
        List<Object> all = List.of(
                new ServeCommand(),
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
                new ExcludeCommand(),
                new ReadmitCommand(),
                new RetryCommand(),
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
                // Java 17 would follow the locale, and a CI job often has none.
                .setOut(new PrintWriter(System.out, true, UTF_8))
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .registerConverter(Duration.class, Converters::duration)
                .registerConverter(Settings.Address.class, Converters::address)
                .setParameterExceptionHandler((error, args) -> {
                    PrintWriter err = error.getCommandLine().getErr();
                    err.println(Text.plain(String.valueOf(error.getMessage())));
                    CommandLine.UnmatchedArgumentException.printSuggestions(error, err);
                    err.println("See " + error.getCommandLine().getCommandSpec().qualifiedName() + " --help.");
                    return CommandLine.ExitCode.USAGE;
                })
                .setExecutionExceptionHandler((error, command, parsed) -> {
                    if (!(error instanceof Refusal || error instanceof StartException || error instanceof GitException))
                        throw error;
                    command.getErr().println(Text.plain(String.valueOf(error.getMessage())));
                    return error instanceof Refusal refusal ? refusal.status : 1;
                });
    }

    static final class Release implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"ingot " + Main.class.getPackage().getImplementationVersion()};
        }
    }
}
