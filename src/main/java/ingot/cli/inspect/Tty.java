package ingot.cli.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.cli.CommandError;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts the terminal on standard input into raw mode. Java has no call for that, so this class runs {@code stty}. */
final class Tty implements AutoCloseable {
    /**
     * Resets what firmware may leave behind: colours, a scrolling region, a hidden cursor, and wrapping switched off.
     */
    private static final String RESET = "\033[0m\0337\033[r\0338\033[?25h\033[?7h";

    private final String saved;
    private final boolean plain;
    private boolean restored;

    private Tty(String saved, boolean plain) {
        this.plain = plain;
        this.saved = saved;
    }

    /** Returns whether that file descriptor of this process is a terminal. */
    static boolean isTerminal(int descriptor) {
        try {
            return new ProcessBuilder("/bin/sh", "-c", "test -t " + descriptor)
                            .inheritIO()
                            .start()
                            .onExit()
                            .join()
                            .exitValue()
                    == 0;
        } catch (IOException noShell) {
            return false;
        }
    }

    /**
     * Switches to raw mode until the result is closed or the process ends.
     *
     * @param plain whether the output is plain lines of text, without a terminal's control sequences
     */
    static Tty raw(boolean plain) {
        String saved = stty("-g");
        if (saved == null) throw CommandError.problem("Can't set up the terminal: stty is missing, or failed.");
        var tty = new Tty(saved, plain);
        Runtime.getRuntime().addShutdownHook(new Thread(tty::close));
        synchronized (tty) {
            if (!tty.restored) stty("raw", "-echo", "-iexten", plain ? "opost" : "-opost");
        }
        return tty;
    }

    @Override
    public synchronized void close() {
        if (restored) return;
        restored = true;
        stty(saved);
        if (!plain) System.out.println(RESET);
    }

    private static @Nullable String stty(String... arguments) {
        List<String> command = new ArrayList<>(List.of("stty"));
        command.addAll(List.of(arguments));
        try {
            Process process = new ProcessBuilder(command)
                    .redirectInput(Redirect.INHERIT)
                    .redirectError(Redirect.DISCARD)
                    .start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
            return process.onExit().join().exitValue() == 0 ? output : null;
        } catch (IOException missing) {
            return null;
        }
    }
}
