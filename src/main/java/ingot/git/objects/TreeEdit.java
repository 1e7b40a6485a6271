package ingot.git.objects;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.git.Changes;
import ingot.git.GitException;
import ingot.git.GitException.Kind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.eclipse.jgit.errors.CorruptObjectException;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectChecker;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.jspecify.annotations.Nullable;

/**
 * Applies changes to a tree, reading and writing only the folders on their way. Other entries are copied byte for byte,
 * whatever their names and modes.
 */
public final class TreeEdit {
    private final Map<String, TreeEdit> folders = new HashMap<>();
    private final Map<String, String> written = new HashMap<>();
    private final Set<String> deleted = new HashSet<>();

    private TreeEdit() {}

    /** One entry of a tree. The name has a char for each byte, so that it sorts as in Git and survives any encoding. */
    private record Entry(String mode, String name, ObjectId id) {
        boolean is(int type) {
            return (Integer.parseInt(mode, 8) & FileMode.TYPE_MASK) == type;
        }

        String sortKey() {
            return is(FileMode.TYPE_TREE) ? name + "/" : name;
        }
    }

    /**
     * Returns the changed tree, and adds its new objects to {@code out}. Deletions come first, so they can clear the
     * way for a write. Anything else that is in the way of a write makes this fail.
     *
     * @param place gives the path in the tree for each file of the changes
     */
    public static ObjectId apply(
            ObjectReader reader, @Nullable ObjectId tree, Changes changes, UnaryOperator<String> place, PackBuilder out)
            throws IOException {
        TreeEdit root = new TreeEdit();
        for (String file : changes.deleted()) root.at(place.apply(file), (folder, name) -> folder.deleted.add(name));
        changes.written()
                .forEach((file, text) -> root.at(place.apply(file), (folder, name) -> folder.written.put(name, text)));
        return out.add(Constants.OBJ_TREE, root.rewrite(reader, tree, "", out));
    }

    private void at(String path, BiConsumer<TreeEdit, String> edit) {
        try {
            new ObjectChecker().checkPath(path);
        } catch (CorruptObjectException e) {
            throw new GitException(
                    Kind.REFUSED, "Git does not allow the file name '%s'.".formatted(GitMessages.plain(path)));
        }
        String[] names = new String(path.getBytes(UTF_8), ISO_8859_1).split("/", -1);
        TreeEdit folder = this;
        for (int i = 0; i < names.length - 1; i++) {
            folder = folder.folders.computeIfAbsent(names[i], name -> new TreeEdit());
        }
        edit.accept(folder, names[names.length - 1]);
    }

    private byte[] rewrite(ObjectReader reader, @Nullable ObjectId tree, String path, PackBuilder out)
            throws IOException {
        Map<String, Entry> entries = tree == null ? new HashMap<>() : read(reader, tree);
        for (String name : deleted) {
            entries.computeIfPresent(name, (same, entry) -> isFolderOrSubmodule(entry) ? entry : null);
        }
        for (var folder : folders.entrySet()) {
            String name = folder.getKey();
            Entry old = entries.get(name);
            boolean isFolder = old != null && old.is(FileMode.TYPE_TREE);
            byte[] content = folder.getValue()
                    .rewrite(reader, old != null && isFolder ? old.id() : null, path + name + "/", out);
            if (content.length == 0) {
                if (isFolder) entries.remove(name);
            } else if (old != null && !isFolder) {
                throw inTheWay(path + name, "folder");
            } else {
                entries.put(name, new Entry("40000", name, out.add(Constants.OBJ_TREE, content)));
            }
        }
        for (var file : written.entrySet()) {
            String name = file.getKey();
            Entry old = entries.get(name);
            if (old != null && isFolderOrSubmodule(old)) throw inTheWay(path + name, "file");
            entries.put(
                    name,
                    new Entry(
                            "100644",
                            name,
                            out.add(Constants.OBJ_BLOB, file.getValue().getBytes(UTF_8))));
        }
        return format(entries.values());
    }

    private static boolean isFolderOrSubmodule(Entry entry) {
        return entry.is(FileMode.TYPE_TREE) || entry.is(FileMode.TYPE_GITLINK);
    }

    private static GitException inTheWay(String path, String needed) {
        String shown = GitMessages.plain(new String(path.getBytes(ISO_8859_1), UTF_8));
        return new GitException(
                Kind.REFUSED,
                "ingot needs a %s at %s, but the repository has something else there. Move or delete it."
                        .formatted(needed, shown));
    }

    private static Map<String, Entry> read(ObjectReader reader, ObjectId tree) throws IOException {
        byte[] raw = reader.open(tree, Constants.OBJ_TREE).getCachedBytes(Integer.MAX_VALUE);
        String text = new String(raw, ISO_8859_1);
        Map<String, Entry> entries = new HashMap<>();
        for (int at = 0; at < raw.length; ) {
            int space = text.indexOf(' ', at);
            int end = text.indexOf('\0', space);
            String name = text.substring(space + 1, end);
            entries.put(name, new Entry(text.substring(at, space), name, ObjectId.fromRaw(raw, end + 1)));
            at = end + 1 + Constants.OBJECT_ID_LENGTH;
        }
        return entries;
    }

    private static byte[] format(Collection<Entry> entries) throws IOException {
        SortedMap<String, Entry> sorted = new TreeMap<>();
        entries.forEach(entry -> sorted.put(entry.sortKey(), entry));
        var raw = new ByteArrayOutputStream();
        for (Entry entry : sorted.values()) {
            raw.write((entry.mode() + " " + entry.name() + "\0").getBytes(ISO_8859_1));
            entry.id().copyRawTo(raw);
        }
        return raw.toByteArray();
    }
}
