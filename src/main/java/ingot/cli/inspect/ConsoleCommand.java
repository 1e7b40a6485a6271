package ingot.cli.inspect;

import ingot.cli.BaseCommand;
import ingot.cli.CommandError;
import ingot.cli.serve.EnvironmentDefaults;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.net.http.WebSocket;
import java.util.Locale;
import java.util.function.IntPredicate;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ingot console} connects the terminal, or a pipe, to a host's serial console through the daemon. */
@Command(
        name = "console",
        description = "Open a host's serial console, over IPMI. Ctrl-] leaves it, and so does the end of piped input.",
        footer = HostApi.FOOTER,
        defaultValueProvider = EnvironmentDefaults.class)
public final class ConsoleCommand extends BaseCommand {
    private final InputStream in;
    private final OutputStream out;
    private final IntPredicate isTerminal;

    @Mixin
    private HostApi api = new HostApi();

    @Option(
            names = "--escape",
            paramLabel = "KEY",
            description = "The key that, with Ctrl, leaves the console (default: ]).")
    private String escape = "]";

    public ConsoleCommand() {
        // System.out swallows write errors, so the command would not notice when a pipe's reader has gone.
        this(System.in, new FileOutputStream(FileDescriptor.out), Tty::isTerminal);
    }

    ConsoleCommand(InputStream in, OutputStream out, IntPredicate isTerminal) {
        this.in = in;
        this.out = out;
        this.isTerminal = isTerminal;
    }

    @Override
    public Integer call() {
        if (!escape.matches("[A-Za-z\\]\\\\^_]"))
            throw CommandError.usage("--escape takes a letter, or one of ] \\ ^ _.");
        PrintWriter err = err();
        boolean plain = !isTerminal.test(1);
        boolean interactive = isTerminal.test(0);
        String lineEnd = interactive ? "\r\n" : "\n";
        var session = new ConsoleSession(
                out, plain, notice -> err.append("[" + notice + "]" + lineEnd).flush());
        WebSocket socket = api.connect("console", session);
        try {
            session.awaitOpen();
            if (interactive) interact(session, socket, plain, err);
            else session.run(socket, in, ConsoleSession.NO_ESCAPE);
        } finally {
            socket.abort();
        }
        return FINE;
    }

    private void interact(ConsoleSession session, WebSocket socket, boolean plain, PrintWriter err) {
        Tty tty = Tty.raw(plain);
        try (tty) {
            err.append("[Ctrl-" + escape.toUpperCase(Locale.ROOT) + " leaves.]\r\n")
                    .flush();
            session.run(socket, in, escape.charAt(0) & 0x1f);
        }
    }
}
