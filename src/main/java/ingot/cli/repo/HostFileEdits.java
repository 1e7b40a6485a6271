package ingot.cli.repo;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.cli.CommandError;
import ingot.fleet.Host;
import ingot.fleet.source.SourceFile;
import ingot.fleet.source.SourceFiles;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.yaml.snakeyaml.error.YAMLException;

/** Collects edits to the documents of Hosts, in memory. All other text in their files stays as it is. */
public final class HostFileEdits {
    private static final Pattern NEXT_DOCUMENT = Pattern.compile("(?<=[\r\n])\uFEFF?(---|\\.\\.\\.)(?=\\s|\\z)");

    private final SortedMap<String, SourceFile> files;
    private final Map<String, OpenFile> open = new HashMap<>();

    public HostFileEdits(SortedMap<String, SourceFile> files) {
        this.files = files;
    }

    /**
     * Edits one field of a host's document, such as {@code bmc.tls}. A document can be edited only once.
     *
     * @throws CommandError if the edit is unsafe, and is therefore left out; the message can follow "as"
     */
    public void edit(Host host, String field, UnaryOperator<DocumentEdit> change) {
        try {
            open.computeIfAbsent(host.place().file(), path -> new OpenFile(read(path)))
                    .edit(host.place().line(), field, change);
        } catch (YAMLException e) {
            throw CommandError.problem("the host's document is laid out in a way that can't be edited");
        }
    }

    /** Returns the new text of each file that has an edit. */
    public SortedMap<String, String> texts() {
        SortedMap<String, String> texts = new TreeMap<>();
        open.forEach((path, file) -> {
            if (!file.edits.isEmpty()) texts.put(path, file.edited());
        });
        return texts;
    }

    /** Returns all files as they are with the edits, so that the fleet can be read back before anything is written. */
    public SortedMap<String, SourceFile> result() {
        SortedMap<String, SourceFile> result = new TreeMap<>(files);
        texts().forEach((path, text) -> result.put(path, SourceFiles.of(text.getBytes(UTF_8))));
        return result;
    }

    private String read(String path) {
        SourceFile file = files.get(path);
        if (file == null) throw CommandError.problem("the host's file is gone");
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(file.bytes())).toString();
        } catch (CharacterCodingException e) {
            throw CommandError.problem("the host's file is not UTF-8");
        } catch (UncheckedIOException e) {
            throw CommandError.problem("the host's file can't be read");
        }
    }

    private record Replacement(int end, String text) {}

    /** A file's original text and its edits. One file may hold thousands of hosts, so it is put together only once. */
    private static final class OpenFile {
        private final String text;
        private final int[] lineStarts;
        private final SortedMap<Integer, Replacement> edits = new TreeMap<>();

        OpenFile(String text) {
            this.text = text;
            IntStream later = DocumentEdit.LINE_END.matcher(text).results().mapToInt(MatchResult::end);
            lineStarts = IntStream.concat(IntStream.of(0), later).toArray();
        }

        void edit(int line, String field, UnaryOperator<DocumentEdit> change) {
            int start = lineStarts[Math.min(line, lineStarts.length) - 1];
            if (text.startsWith("\uFEFF", start)) start++;
            Matcher next = NEXT_DOCUMENT.matcher(text);
            int end = start < text.length() && next.find(start + 1) ? next.start() : text.length();
            var before = new DocumentEdit(text.substring(start, end));
            DocumentEdit after = change.apply(before);
            if (!before.valuesBesides(field).equals(after.valuesBesides(field)))
                throw CommandError.problem("the edit would change more than " + field);
            edits.put(start, new Replacement(end, after.text()));
        }

        String edited() {
            StringBuilder result = new StringBuilder();
            int copied = 0;
            for (Map.Entry<Integer, Replacement> edit : edits.entrySet()) {
                result.append(text, copied, edit.getKey())
                        .append(edit.getValue().text());
                copied = edit.getValue().end();
            }
            return result.append(text, copied, text.length()).toString();
        }
    }
}
