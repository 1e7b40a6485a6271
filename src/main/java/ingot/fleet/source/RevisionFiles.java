package ingot.fleet.source;

import ingot.fleet.Digests;
import ingot.fleet.syntax.DocumentText;
import ingot.fleet.syntax.InvalidValue;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads the files of one revision as text, and computes the digest of those that the desired state depends on. */
public final class RevisionFiles {
    public static final int MAX_YAML_BYTES = DocumentText.MAX_FILE_BYTES;
    static final int MAX_NAMED_BYTES = 256 * 1024;

    /** A file that a document names. */
    public record Named(String path, String text) {}

    private final SortedMap<String, SourceFile> files;
    private final OutsideFiles around;
    private final Predicate<String> included;
    private final Map<String, String> named = new HashMap<>();
    private final SortedMap<String, String> digested = new TreeMap<>();

    /**
     * Wraps the files of a revision.
     *
     * @param included whether a path outside the fleet's folder is included, so that the fleet's documents may name it
     */
    public RevisionFiles(SortedMap<String, SourceFile> files, OutsideFiles around, Predicate<String> included) {
        this.files = files;
        this.around = around;
        this.included = included;
    }

    /**
     * Returns whether a file is never read. That goes for dot folders, for this fleet's {@code status/}, and outside
     * the fleet's folder for any {@code status/} or {@code exclusions/}, which another site's daemon writes.
     */
    public static boolean passedOver(String path) {
        int start = 0;
        while (path.startsWith("../", start)) start += "../".length();
        String folders = "/" + path.substring(start, path.lastIndexOf('/') + 1);
        boolean written = start == 0
                ? folders.startsWith("/status/")
                : folders.contains("/status/") || folders.contains("/exclusions/");
        return written || folders.contains("/.");
    }

    /** Returns a file's text with LF line ends and no byte order marks, or throws an {@link InvalidValue}. */
    public static String text(SourceFile file, int maxBytes) {
        if (file.link())
            throw new InvalidValue("is a symbolic link, and those are not followed; put the file itself there");
        if (file.size() > maxBytes) throw new InvalidValue("is larger than " + maxBytes + " bytes; make it smaller");
        StringWriter text = new StringWriter();
        try (Reader reader = new UnicodeReader(new ByteArrayInputStream(file.bytes()))) {
            reader.transferTo(text);
        } catch (CharacterCodingException e) {
            throw new Undecodable();
        } catch (IOException | UncheckedIOException e) {
            throw new InvalidValue("can't be read; check its permissions");
        }
        // Files that were joined with cat have a byte order mark at the start of each part.
        return text.toString().replace("\r\n", "\n").replace('\r', '\n').replace("\n\uFEFF", "\n");
    }

    /** Reports a file that could be read, but is not text. */
    public static final class Undecodable extends InvalidValue {
        Undecodable() {
            super("is not UTF-8 text; save it as UTF-8");
        }
    }

    /**
     * Reads the file that {@code name} stands for in the file {@code from}, and adds it to the digest.
     *
     * @throws InvalidValue if the file is missing, unreadable or out of bounds
     */
    public Named named(String from, String name) {
        String path = resolve(from, name);
        SourceFile file = files.get(path);
        if (file == null) throw new InvalidValue("does not exist; add " + path + ", or correct the name");
        String text = named.get(path);
        if (text == null) {
            text = text(file, MAX_NAMED_BYTES);
            named.put(path, text);
            include(path, text);
        }
        return new Named(path, text);
    }

    /**
     * Returns the files at any depth in the folder that {@code name} stands for in the file {@code from}.
     *
     * @throws InvalidValue if the folder is missing, empty or out of bounds
     */
    public SortedMap<String, SourceFile> folder(String from, String name) {
        String path = resolve(from, name);
        if (path.isEmpty())
            throw new InvalidValue("is the fleet's own folder; give the manifests a folder of their own");
        checkRead(path + "/");
        SourceFile file = files.get(path);
        if (file != null) {
            throw new InvalidValue(
                    file.link()
                            ? "is a symbolic link, and those are not followed; put the folder itself there"
                            : "is a file; name its folder");
        }
        // '0' is the character after '/', so this range is everything below the folder.
        SortedMap<String, SourceFile> below = new TreeMap<>(files.subMap(path + "/", path + "0"));
        below.keySet().removeIf(RevisionFiles::passedOver);
        if (below.isEmpty())
            throw new InvalidValue("does not exist or is empty; add " + path + "/, or correct the name");
        return below;
    }

    public boolean isNamed(String path) {
        return named.containsKey(path);
    }

    private String resolve(String from, String name) {
        String path = around.resolve(from, name);
        if (OutsideFiles.outside(from)) {
            if (path == null)
                throw new InvalidValue("is outside the repository; give a path inside it, relative to this file");
        } else if (path == null || (OutsideFiles.outside(path) && !included.test(path))) {
            throw new InvalidValue(
                    "is outside the fleet's folder; give a path inside it or inside an include, relative to this file");
        }
        checkRead(path);
        return path;
    }

    /** Throws an {@link InvalidValue} if the path is in a folder that is never read. */
    public static void checkRead(String path) {
        if (!passedOver(path)) return;
        String folders = OutsideFiles.outside(path) ? "status/, exclusions/" : "status/";
        throw new InvalidValue("is in " + folders + " or a dot folder, which are not read; move it");
    }

    /** Makes the digest depend on this file, unless it is in {@code exclusions/} or {@code answers/}. */
    public void include(String path, String text) {
        if (!path.startsWith("exclusions/") && !path.startsWith("answers/")) digested.put(path, Digests.sha256(text));
    }

    public String digest() {
        StringBuilder all = new StringBuilder();
        digested.forEach((path, digest) -> all.append(path).append('\0').append(digest));
        return Digests.sha256(all.toString());
    }
}
