package ingot.fleet.template;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Puts values into a shell script, each quoted for its place. It follows the script's quotes from the top, and gives up
 * at the first construct that has quoting rules of its own. After that, only a value that needs no quotes is allowed.
 */
final class ShellValues {
    private static final Pattern SHELL = Pattern.compile("#! *(/usr)?/bin/(env +)?(ba|da)?sh\\b");
    /** Matches expansions that contain no quotes, and so can be stepped over. */
    private static final Pattern SIMPLE = Pattern.compile("\\$\\{[\\w:=+?%#/.,*@-]*+}|\\$\\([\\w ./=+%-]*+\\)");

    private static final Pattern HARD = Pattern.compile("`|<<|\\(\\(|\\)#|\\$[{\\['\"]");
    private static final Pattern HARD_IN_QUOTES = Pattern.compile("`|\\$[{\\[(]");

    /** Matches the start of a command that gives its arguments to a second shell. */
    private static final Pattern NESTED = Pattern.compile(
            "\\b(eval|ssh)\\s|\\b(sh|bash|dash|su|runuser)(\\s++[^\\s'\"]++){0,6}?(?<=\\s-\\w{0,8}c)\\s");

    private static final Pattern OPEN_NAME = Pattern.compile("\\$\\w++\\z");

    private enum Place {
        BARE,
        SINGLE_QUOTES,
        DOUBLE_QUOTES,
        COMMENT,
        UNKNOWN
    }

    private final String script;
    private Place place = Place.BARE;
    private int position;
    private int commandStart;
    private boolean wordStart = true;

    private ShellValues(String script) {
        this.script = script;
    }

    /** Fills a script whose first line names its interpreter. */
    static String fillScript(String script, Marks marks) {
        return SHELL.matcher(script).lookingAt()
                ? fill(script, marks)
                : marks.fill(
                        script,
                        (mark, index) -> mark.unquoted(
                                "in a script for another program than sh or bash",
                                "put it in a file with write_files, and read that file"));
    }

    /** Fills text that {@code sh} runs. */
    static String fill(String script, Marks marks) {
        return marks.fill(script, new ShellValues(script)::quote);
    }

    /** Fills lines that {@code sh} runs as one script, and returns the filled text of each. */
    static Map<String, String> fillLines(List<String> lines, Marks marks) {
        var shell = new ShellValues(String.join("\n", lines));
        Map<String, String> filled = new HashMap<>();
        int next = 0;
        for (String line : lines) {
            int start = next;
            filled.put(line, marks.fill(line, (mark, index) -> shell.quote(mark, start + index)));
            next += line.length() + 1;
        }
        return filled;
    }

    private String quote(Marks.Mark mark, int index) {
        boolean extendsAName = OPEN_NAME
                .matcher(script)
                .region(Math.max(0, index - 100), index)
                .find();
        if (mark.plain() && !extendsAName) return mark.value();
        Place here = placeOf(index);
        if (here != Place.UNKNOWN
                && here != Place.COMMENT
                && NESTED.matcher(script).region(commandStart, index).find())
            return mark.unquoted("in a command for another shell", "pass it in a file or an environment variable");
        String escaped = mark.value().replace("'", "'\\''");
        return switch (here) {
            case BARE -> "'" + escaped + "'";
            case SINGLE_QUOTES -> escaped;
            case DOUBLE_QUOTES -> "\"'" + escaped + "'\"";
            case COMMENT -> "";
            case UNKNOWN ->
                mark.unquoted(
                        "in or after a here-document or a nested command",
                        "write value={{%s}} at the top of the script, and use \"$value\" here".formatted(mark.tag()));
        };
    }

    private Place placeOf(int index) {
        while (position < index && place != Place.UNKNOWN) step();
        boolean afterDollar = place == Place.BARE && script.startsWith("$", index - 1);
        return position != index || afterDollar ? Place.UNKNOWN : place;
    }

    private void step() {
        int at = position++;
        char c = script.charAt(at);
        boolean bare = place == Place.BARE;
        if (place == Place.SINGLE_QUOTES || place == Place.COMMENT) {
            if (c == (place == Place.COMMENT ? '\n' : '\'')) place = Place.BARE;
        } else if (c == '\\') {
            // A backslash before a line break joins two lines, and is no part of a word.
            if (script.startsWith("\n", position++)) return;
        } else if (from(SIMPLE, at).lookingAt()) {
            position = script.indexOf(script.charAt(at + 1) == '{' ? '}' : ')', at) + 1;
        } else if (from(bare ? HARD : HARD_IN_QUOTES, at).lookingAt()) place = Place.UNKNOWN;
        else if (c == '"') place = bare ? Place.DOUBLE_QUOTES : Place.BARE;
        else if (bare && c == '\'') place = Place.SINGLE_QUOTES;
        else if (bare && c == '#' && wordStart) place = Place.COMMENT;
        if (place == Place.BARE && "\n;&|".indexOf(c) >= 0) commandStart = position;
        wordStart = " \t\n;&|(<>".indexOf(c) >= 0;
    }

    private Matcher from(Pattern pattern, int index) {
        return pattern.matcher(script).region(index, script.length());
    }
}
