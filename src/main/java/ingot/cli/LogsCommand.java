package ingot.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import ingot.daemon.ConsoleText;
import ingot.daemon.HostLog;
import ingot.daemon.LogEntry;
import ingot.status.Text;
import java.io.PrintWriter;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "logs",
        description = "Show the timeline and the installer's output of a host's recent attempts.",
        footer = HostApi.FOOTER,
        defaultValueProvider = Environment.class)
final class LogsCommand implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec spec;

    @Mixin
    private HostApi api = new HostApi();

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Override
    public Integer call() throws JsonProcessingException {
        HostLog log = api.get("logs", HostLog.class);
        PrintWriter out = requireNonNull(spec).commandLine().getOut();
        if (json) out.println(HostApi.json(log));
        else print(log, out);
        out.flush();
        return 0;
    }

    static void print(HostLog log, PrintWriter out) {
        if (log.entries().isEmpty()) out.println("This daemon has logged nothing of " + Text.plain(log.host()) + ".");
        String attempt = null;
        for (LogEntry entry : log.entries()) {
            if (entry.attempt() != null && !entry.attempt().equals(attempt)) {
                attempt = entry.attempt();
                out.println("--- Attempt " + Text.plain(attempt));
            }
            // The host's own lines are marked, so that none passes for the daemon's.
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
