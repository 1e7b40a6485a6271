package ingot.fleet.source;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The repository around a fleet's folder. Its files go by their shortest path from that folder, which starts with
 * {@code ..}, so each has one name.
 *
 * @param folder the fleet's, from the root of the repository
 * @param lookup takes and gives paths from the root: of the file there, of the files in the folder there, or of the
 *     symbolic link that stands on the way
 */
public record OutsideFiles(String folder, Function<String, SortedMap<String, SourceFile>> lookup) {
    /** The fleet's folder is all there is. */
    public static final OutsideFiles NONE = new OutsideFiles(".", path -> Collections.emptySortedMap());

    /** What is at that path, apart from the folders that are never read. */
    public SortedMap<String, SourceFile> at(String path) {
        SortedMap<String, SourceFile> found = new TreeMap<>();
        lookup.apply(fromRoot(path)).forEach((name, file) -> {
            // Git can be made to hold a folder called "..".
            if (!parts(name).contains("..")) found.put(fromFolder(parts(name)), file);
        });
        found.keySet().removeIf(name -> !outside(name) || RevisionFiles.passedOver(name));
        return found;
    }

    /** For a path that stays in the repository. */
    public String fromRoot(String path) {
        return String.join("/", requireNonNull(follow(path)));
    }

    /** What the file {@code from} calls {@code name}; absent if that leaves the repository. */
    public @Nullable String resolve(String from, String name) {
        List<String> parts = name.startsWith("/") ? null : follow(from + "/../" + name);
        return parts == null ? null : fromFolder(parts);
    }

    public static boolean outside(String path) {
        return within(path, "..");
    }

    /** Whether it is a folder that the fleet's own lies in. */
    public static boolean above(String path) {
        return ("/" + path).endsWith("/..");
    }

    /** Whether the path is that other one, or lies beneath it. */
    public static boolean within(String path, String other) {
        return path.equals(other) || path.startsWith(other + "/");
    }

    private @Nullable List<String> follow(String path) {
        List<String> reached = new ArrayList<>(parts(folder));
        for (String part : parts(path)) {
            if (!part.equals("..")) reached.add(part);
            else if (reached.isEmpty()) return null;
            else reached.remove(reached.size() - 1);
        }
        return reached;
    }

    private String fromFolder(List<String> path) {
        List<String> own = parts(folder);
        int common = 0;
        while (common < Math.min(own.size(), path.size()) && own.get(common).equals(path.get(common))) common++;
        List<String> way = new ArrayList<>(Collections.nCopies(own.size() - common, ".."));
        way.addAll(path.subList(common, path.size()));
        return String.join("/", way);
    }

    private static List<String> parts(String path) {
        return Stream.of(path.split("/", -1))
                .filter(part -> !part.isEmpty() && !part.equals("."))
                .toList();
    }
}
