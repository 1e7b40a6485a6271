package ingot.fleet.syntax;

import java.util.ArrayList;
import java.util.List;

/** The text of one YAML document, and the line of its file on which it starts. */
public record DocumentText(int line, String text) {
    public static final int MAX_FILE_BYTES = 32 * 1024 * 1024;
    public static final int MAX_DOCUMENTS = 200_000;

    int lineAt(int index) {
        return line + (int) text.chars().limit(index).filter(c -> c == '\n').count();
    }

    /**
     * Splits a file at its document markers, so that a syntax error spoils only one document. This needs no parser,
     * because YAML allows no marker at the start of a line inside a value.
     *
     * @throws InvalidValue if the file has too many documents
     */
    public static List<DocumentText> split(String text) {
        List<DocumentText> documents = new ArrayList<>();
        int start = 0;
        int startLine = 1;
        boolean begun = false;
        boolean ended = false;
        for (int at = 0, line = 1; at < text.length(); line++) {
            int newline = text.indexOf('\n', at);
            int end = newline < 0 ? text.length() : newline;
            if (ended || (begun && marker(text, at, "---"))) {
                if (begun) documents.add(new DocumentText(startLine, text.substring(start, at)));
                if (documents.size() == MAX_DOCUMENTS) {
                    throw new InvalidValue(line, "the file has " + MAX_DOCUMENTS + " documents or more; split it");
                }
                start = at;
                startLine = line;
                begun = false;
            }
            ended = marker(text, at, "...");
            begun = begun || (!ended && content(text, at, end));
            at = end + 1;
        }
        if (begun) documents.add(new DocumentText(startLine, text.substring(start)));
        return documents;
    }

    private static boolean marker(String text, int at, String marker) {
        return text.startsWith(marker, at) && (at + 3 == text.length() || Character.isWhitespace(text.charAt(at + 3)));
    }

    /** Returns whether a line begins a document. Comments and directives belong to the document that follows them. */
    private static boolean content(String text, int start, int end) {
        String line = text.substring(start, end);
        return !line.isBlank() && !line.startsWith("%") && !line.stripLeading().startsWith("#");
    }
}
