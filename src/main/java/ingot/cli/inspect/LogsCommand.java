package ingot.cli.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.cli.AsciiJson;
import ingot.cli.BaseCommand;
import ingot.cli.serve.EnvironmentDefaults;
import ingot.daemon.ConsoleText;
import ingot.daemon.HostLog;
import ingot.daemon.LogEntry;
import ingot.status.Text;
import java.io.PrintWriter;
import java.time.temporal.ChronoUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ingot logs} prints what the daemon has logged about a host's recent attempts. */
@Command(
        name = "logs",
        description = "Show the timeline and the installer's output of a host's recent attempts.",
        footer = HostApi.FOOTER,
        defaultValueProvider = EnvironmentDefaults.class)
public final class LogsCommand extends BaseCommand {
    @Mixin
    private HostApi api = new HostApi();

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Override
    public Integer call() {
        HostLog log = api.get("logs", HostLog.class);
        PrintWriter out = out();
        if (json) out.println(AsciiJson.indented(log));
        else print(log, out);
        out.flush();
        return FINE;
    }

    static void print(HostLog log, PrintWriter out) {
        if (log.entries().isEmpty())
            out.println("This daemon has logged nothing about " + Text.plain(log.host()) + ".");
        String attempt = null;
        for (LogEntry entry : log.entries()) {
            if (entry.attempt() != null && !entry.attempt().equals(attempt)) {
                attempt = entry.attempt();
                out.println("--- Attempt " + Text.plain(attempt));
            }
            // Lines that came from the host get a prefix, so that a host can't pass one off as the daemon's.
            String lead = time(entry)
                    + switch (entry.source()) {
                        case TIMELINE -> "  ";
                        case INSTALLER -> "    installer | ";
                        case CONSOLE -> "    console | ";
                    };
            new ConsoleText().strip(entry.text().getBytes(UTF_8)).lines().forEach(line -> out.println(lead + line));
        }
    }

    static String time(LogEntry entry) {
        return entry.at().truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
