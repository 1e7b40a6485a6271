package ingot.fleet.template;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.fleet.syntax.DocumentText;
import ingot.fleet.syntax.InvalidValue;
import ingot.fleet.syntax.Node;
import ingot.fleet.syntax.NodeComposer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.james.mime4j.MimeException;
import org.apache.james.mime4j.stream.EntityState;
import org.apache.james.mime4j.stream.MimeConfig;
import org.apache.james.mime4j.stream.MimeTokenStream;

/**
 * Splits a file of user data into its parts. A MIME message and an archive have several, and each of those is a
 * template of its own.
 */
final class UserDataFile {
    static final String PLAIN_TEXT = "text/plain";

    private static final int MOST_PARTS = 100;
    private static final Pattern MIME = Pattern.compile("(?im)^content-type:");
    private static final Pattern TYPE = Pattern.compile("[a-z]+/[\\w.+-]+");
    private static final String FILE_NAME = "Content-Disposition";
    private static final List<String> HEADERS = List.of(FILE_NAME, "Merge-Type", "X-Merge-Type", "Launch-Index");

    /**
     * A part and its place in the file.
     *
     * @param line the line on which the part begins
     * @param asTyped whether the part's lines are lines of the file, which those of an encoded part are not
     */
    record Located(Part part, int line, boolean asTyped) {
        int lineOf(int lineInPart) {
            return asTyped ? line + lineInPart - 1 : line;
        }
    }

    private final List<Located> parts = new ArrayList<>();

    private UserDataFile() {}

    static List<Located> split(String text) {
        var file = new UserDataFile();
        if (Form.of(text) == null && MIME.matcher(text).find()) file.addMessage(text);
        else file.add(new Located(Part.of(PLAIN_TEXT, named("profile"), text.getBytes(UTF_8)), 1, true));
        if (file.parts.isEmpty())
            throw new InvalidValue("the user data has no parts; check the list's items, or the MIME boundary");
        return file.parts;
    }

    private void add(Located found) {
        if (Form.of(found.part().type(), found.part().text()) == Form.ARCHIVE) addArchive(found);
        else parts.add(found);
        if (parts.size() > MOST_PARTS) throw tooManyParts();
    }

    private static InvalidValue tooManyParts() {
        return new InvalidValue("the user data has more than " + MOST_PARTS + " parts; join some");
    }

    private void addMessage(String text) {
        var message = new MimeTokenStream(
                MimeConfig.copy(MimeConfig.PERMISSIVE).setMaxNestingDepth(16).build());
        message.parse(new ByteArrayInputStream(text.stripLeading().getBytes(UTF_8)));
        Map<String, String> headers = new TreeMap<>();
        int searched = 0;
        try {
            for (EntityState state = message.getState(); state != EntityState.T_END_OF_STREAM; state = message.next()) {
                if (state == EntityState.T_START_HEADER) headers = new TreeMap<>();
                if (state == EntityState.T_FIELD)
                    keep(message.getField().getName(), message.getField().getBody(), headers);
                if (state != EntityState.T_BODY) continue;
                String type = checked(message.getBodyDescriptor().getMimeType(), 1);
                Part part =
                        Part.of(type, headers, message.getDecodedInputStream().readAllBytes());
                int at = text.indexOf("\n\n" + part.text(), searched);
                if (at >= 0) searched = at + 2;
                add(new Located(part, Marks.lineAt(text, searched), at >= 0));
            }
        } catch (IOException | MimeException e) {
            throw new InvalidValue("not a valid MIME message; make it with cloud-init devel make-mime");
        }
    }

    private void addArchive(Located archive) {
        String text = archive.part().text();
        try {
            if (!(NodeComposer.flawless(new DocumentText(1, text), NodeComposer.Limits.OURS)
                    instanceof Node.Sequence entries))
                throw new InvalidValue("an archive is a YAML list; write '- content: …' for each part");
            if (entries.items().size() > MOST_PARTS) throw tooManyParts();
            for (Node entry : entries.items()) parts.add(entry(entry, archive));
        } catch (InvalidValue e) {
            throw new InvalidValue(archive.lineOf(e.line), e.why);
        }
    }

    private static Located entry(Node entry, Located archive) {
        Node.Mapping fields = entry instanceof Node.Mapping mapping
                ? mapping
                : new Node.Mapping(entry.line(), Map.of("content", new Node.Entry(entry.line(), entry)));
        if (!(fields.get("content") instanceof Node.Scalar content))
            throw new InvalidValue(
                    entry.line(), "this part of the archive has no text; write 'content: |' and its lines");
        String firstLine = archive.part()
                .text()
                .lines()
                .skip(content.line() - 1L)
                .findFirst()
                .orElse("");
        if (firstLine.contains("!!binary") || Form.of(content.text()) == Form.ARCHIVE)
            throw new InvalidValue(
                    content.line(), "a part of an archive can't be binary or another archive; use a MIME message");
        Map<String, String> headers = new TreeMap<>(named(fields.text("filename")));
        fields.entries().keySet().forEach(key -> keep(key, fields.text(key), headers));
        String type = fields.text("type");
        if (type.isEmpty()) type = Form.of(content.text()) == null ? "text/cloud-config" : PLAIN_TEXT;
        boolean block = firstLine.matches(".*\\|[-+]? *");
        return new Located(
                Part.of(checked(type, entry.line()), headers, content.text().getBytes(UTF_8)),
                archive.lineOf(content.line() + (block ? 1 : 0)),
                archive.asTyped() && block);
    }

    private static String checked(String type, int line) {
        if (TYPE.matcher(type).matches()) return type;
        throw new InvalidValue(line, "a part's type is not a MIME type; write one like text/cloud-config");
    }

    private static Map<String, String> named(String file) {
        return file.isEmpty()
                ? Map.of()
                : Map.of(FILE_NAME, "attachment; filename=\"" + file.replaceAll("[^\\w.-]", "_") + "\"");
    }

    private static void keep(String name, String value, Map<String, String> headers) {
        HEADERS.stream()
                .filter(name::equalsIgnoreCase)
                .forEach(header -> headers.put(header, value.replaceAll("[^ -~]", " ")));
    }
}
