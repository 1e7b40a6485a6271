package ingot.cli.status;

import java.io.Console;
import java.io.PrintWriter;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The output of {@code watch}. On a terminal, the stage lines are redrawn in place below the other output. In a pipe,
 * a stage's line is printed whenever it changes.
 */
public final class WatchScreen {
    private static final String SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
    private static final String GREEN = "32";
    private static final String RED = "31";
    private static final String YELLOW = "33";

    private final PrintWriter out;
    private final boolean animated;
    private final boolean coloured;
    private final Set<String> said = new HashSet<>();
    private final Map<String, StageLine> lastPrinted = new HashMap<>();
    private List<StageLine> stages = List.of();
    private List<String> waiting = List.of();
    private int drawn;
    private int frame;

    WatchScreen(PrintWriter out, boolean animated, boolean coloured) {
        this.out = out;
        this.animated = animated;
        this.coloured = coloured;
    }

    public static WatchScreen on(PrintWriter out) {
        boolean animated = atTerminal() && !"dumb".equals(System.getenv("TERM"));
        String noColour = System.getenv("NO_COLOR");
        return new WatchScreen(out, animated, animated && (noColour == null || noColour.isEmpty()));
    }

    @SuppressWarnings("SystemConsoleNull") // Before Java 22, a null console is the only sign of a pipe.
    static boolean atTerminal() {
        Console console = System.console();
        try {
            // From Java 22 on, a pipe may have a console too, and the new method isTerminal tells them apart.
            return console != null
                    && (boolean) Console.class.getMethod("isTerminal").invoke(console);
        } catch (ReflectiveOperationException earlierJava) {
            return true;
        }
    }

    /**
     * Shows the stage lines. The caller must have passed all text through {@code Text.plain}.
     *
     * @param why what else the watch is waiting for
     */
    void show(List<StageLine> lines, List<String> why) {
        stages = lines;
        waiting = why;
        if (animated) {
            draw();
            return;
        }
        why.forEach(this::say);
        for (StageLine line : lines) {
            if (!line.equals(lastPrinted.put(line.title(), line))) print(text(line, ""));
        }
    }

    void tick() {
        if (!animated) return;
        frame++;
        draw();
    }

    /** Prints a line that is never redrawn, unless the same line has been printed by this method before. */
    void say(String line) {
        if (said.add(line)) print(line);
    }

    void warn(String line) {
        say(paint(YELLOW, "!") + " " + line);
    }

    void gap() {
        if (animated) print("");
    }

    void print(String line) {
        clear();
        out.println(line);
    }

    void prompt(String question) {
        clear();
        out.print(question);
        out.flush();
    }

    /** Prints the stage lines a last time, so that later output does not erase them. */
    void freeze() {
        if (!animated) return;
        stages.forEach(line -> print(text(line, "")));
        waiting.forEach(this::print);
        stages = List.of();
        waiting = List.of();
    }

    private void clear() {
        out.print(eraseDrawnLines());
        drawn = 0;
    }

    private String eraseDrawnLines() {
        return drawn == 0 ? "" : "\r\033[" + drawn + "A\033[J";
    }

    private void draw() {
        String spinner = " " + SPINNER.charAt(frame % SPINNER.length());
        // Line wrapping is switched off while drawing. Otherwise a narrow window would add lines, and the next redraw
        // would not erase them all.
        StringBuilder screen = new StringBuilder(eraseDrawnLines()).append("\033[?7l");
        stages.forEach(line -> screen.append(text(line, spinner)).append('\n'));
        waiting.forEach(line -> screen.append(line).append(spinner).append('\n'));
        drawn = stages.size() + waiting.size();
        out.print(screen.append("\033[?7h"));
        out.flush();
    }

    private String text(StageLine line, String spinner) {
        return line.counted()
                + switch (line.state()) {
                    case RUNNING -> "..." + spinner;
                    case DONE -> " " + paint(GREEN, "✓ done");
                    case NEEDS_ATTENTION -> " " + paint(YELLOW, "! needs attention");
                    case FAILED -> " " + paint(RED, "× failed");
                };
    }

    private String paint(String colour, String text) {
        return coloured ? "\033[" + colour + "m" + text + "\033[0m" : text;
    }
}
