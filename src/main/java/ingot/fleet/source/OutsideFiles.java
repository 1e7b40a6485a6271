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
 * Gives access to the part of the repository outside the fleet's folder. A file there is named by its shortest path
 * from the fleet's folder, which starts with {@code ..}, so that each file has exactly one name.
 *
 * @param folder the path of the fleet's folder from the root of the repository
 * @param lookup returns the file at a path, the files in the folder at that path, or a symbolic link on the way to it.
 *     All its paths start at the root of the repository
 */
public record OutsideFiles(String folder, Function<String, SortedMap<String, SourceFile>> lookup) {
    /** For a fleet's folder that has no repository around it. */
    public static final OutsideFiles NONE = new OutsideFiles(".", path -> Collections.emptySortedMap());

    /** Returns the file at that path or the files below it, apart from those in folders that are never read. */
    public SortedMap<String, SourceFile> at(String path) {
        SortedMap<String, SourceFile> found = new TreeMap<>();
        lookup.apply(fromRoot(path)).forEach((name, file) -> {
            // A crafted Git tree can contain a folder called "..".
            if (!parts(name).contains("..")) found.put(fromFolder(parts(name)), file);
        });
        found.keySet().removeIf(name -> !outside(name) || RevisionFiles.passedOver(name));
        return found;
    }

    /** Converts a path from the fleet's folder to one from the root. The path must not leave the repository. */
    public String fromRoot(String path) {
        return String.join("/", requireNonNull(follow(path)));
    }

    /** Returns the path that {@code name} stands for in the file {@code from}, or null if it leaves the repository. */
    public @Nullable String resolve(String from, String name) {
        List<String> parts = name.startsWith("/") ? null : follow(from + "/../" + name);
        return parts == null ? null : fromFolder(parts);
    }

    public static boolean outside(String path) {
        return within(path, "..");
    }

    /** Returns whether the path is a folder that contains the fleet's folder. */
    public static boolean above(String path) {
        return ("/" + path).endsWith("/..");
    }

    /** Returns whether {@code path} equals {@code other} or lies below it. */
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
