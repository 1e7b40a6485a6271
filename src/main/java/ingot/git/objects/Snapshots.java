package ingot.git.objects;

import ingot.fleet.source.OutsideFiles;
import ingot.fleet.source.SourceFile;
import ingot.git.GitException;
import ingot.git.GitException.Kind;
import ingot.git.Snapshot;
import java.io.IOException;
import java.util.AbstractMap;
import java.util.Collections;
import java.util.Comparator;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.jspecify.annotations.Nullable;

/**
 * Makes snapshots of a series of related commits, such as the tips of one branch. A snapshot lists its files only when
 * asked, and does so from the difference to the snapshot that was listed last.
 */
public final class Snapshots {
    private static final int MAX_FILES = 1_000_000;

    public interface Read<T> {
        T from(ObjectReader reader) throws IOException;
    }

    /** Reads the objects that one commit reaches. Those objects stay stored for as long as the source is referenced. */
    public interface Source {
        <T> T read(Read<T> read);
    }

    private record Listing(Source source, @Nullable ObjectId tree, SortedMap<String, SourceFile> files) {}

    private final FleetPath path;
    private volatile @Nullable Listing last;

    public Snapshots(FleetPath path) {
        this.path = path;
    }

    public Snapshot of(ObjectId commit, Source source) {
        return new Snapshot(
                commit.name(),
                new LazyFiles(() -> source.read(reader -> list(reader, commit, source))),
                around(path, commit, source));
    }

    public static OutsideFiles around(FleetPath path, ObjectId commit, Source source) {
        return new OutsideFiles(path.name(), name -> source.read(reader -> at(reader, commit, name, source)));
    }

    /** Returns a source that uses an open reader. Its files can be read only until that reader is closed. */
    public static Source through(ObjectReader reader) {
        return new Source() {
            @Override
            public <T> T read(Read<T> read) {
                try {
                    return read.from(reader);
                } catch (IOException e) {
                    // Callers would report an UncheckedIOException as a problem with the file, and not with the clone.
                    throw new IllegalStateException(e);
                }
            }
        };
    }

    /** Returns one side of the walk's current entry, or null if that side is neither a file nor a link. */
    public static @Nullable SourceFile file(Source source, TreeWalk walk, int side) {
        int type = walk.getRawMode(side) & FileMode.TYPE_MASK;
        return type == FileMode.TYPE_FILE || type == FileMode.TYPE_SYMLINK
                ? new Blob(source, walk.getObjectId(side), type == FileMode.TYPE_SYMLINK)
                : null;
    }

    /** Returns the file with that name, or all files of the folder with that name, or a link that lies on the way. */
    private static SortedMap<String, SourceFile> at(ObjectReader reader, ObjectId commit, String name, Source source)
            throws IOException {
        SortedMap<String, SourceFile> files = new TreeMap<>();
        try (RevWalk commits = new RevWalk(reader)) {
            ObjectId tree = commits.parseCommit(commit).getTree();
            String reached = "";
            for (String part : name.split("/", -1)) {
                try (TreeWalk entry = TreeWalk.forPath(reader, part, tree)) {
                    if (entry == null) return files;
                    if (!entry.isSubtree()) {
                        SourceFile file = file(source, entry, 0);
                        if (file != null && (file.link() || name.equals(reached + part)))
                            files.put(reached + part, file);
                        return files;
                    }
                    tree = entry.getObjectId(0);
                    reached += part + "/";
                }
            }
            apply(FleetPath.differences(reader, null, tree), reached, source, files);
        }
        return files;
    }

    private static void apply(TreeWalk differences, String folder, Source source, Map<String, SourceFile> files)
            throws IOException {
        try (differences) {
            while (differences.next()) {
                SourceFile file = file(source, differences, 1);
                if (file == null) files.remove(folder + differences.getPathString());
                else files.put(folder + differences.getPathString(), file);
                if (files.size() > MAX_FILES) {
                    String subject = folder.isEmpty() ? "The fleet's folder" : GitMessages.plain(folder);
                    throw new GitException(Kind.UNREACHABLE, subject + " contains more than a million files.");
                }
            }
        }
    }

    private Listing list(ObjectReader reader, ObjectId commit, Source source) throws IOException {
        Listing before = last;
        SortedMap<String, SourceFile> files = before == null ? new TreeMap<>() : new TreeMap<>(before.files());
        try (RevWalk commits = new RevWalk(reader)) {
            ObjectId tree = path.treeIn(reader, commits.parseCommit(commit));
            apply(FleetPath.differences(reader, before == null ? null : before.tree(), tree), "", source, files);
            Listing listing = new Listing(source, tree, Collections.unmodifiableSortedMap(files));
            last = listing;
            return listing;
        }
    }

    private static final class Blob implements SourceFile {
        private final Source source;
        private final ObjectId object;
        private final String id;
        private final boolean link;
        private volatile long size = -1;

        Blob(Source source, ObjectId object, boolean link) {
            this.source = source;
            this.object = object;
            this.id = object.name();
            this.link = link;
        }

        @Override
        public String id() {
            return id;
        }

        @Override
        public long size() {
            if (size < 0) size = source.read(reader -> reader.getObjectSize(object, Constants.OBJ_BLOB));
            return size;
        }

        @Override
        public boolean link() {
            return link;
        }

        @Override
        public byte[] bytes() {
            return source.read(reader -> reader.open(object, Constants.OBJ_BLOB).getBytes(Integer.MAX_VALUE));
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Blob blob && blob.id.equals(id) && blob.link == link;
        }

        @Override
        public int hashCode() {
            return id.hashCode();
        }
    }

    @SuppressWarnings("JdkObsolete") // A snapshot promises no more than a SortedMap.
    private static final class LazyFiles extends AbstractMap<String, SourceFile>
            implements SortedMap<String, SourceFile> {
        private final Supplier<Listing> list;
        private @Nullable Listing listing;

        LazyFiles(Supplier<Listing> list) {
            this.list = list;
        }

        private synchronized SortedMap<String, SourceFile> files() {
            if (listing == null) listing = list.get();
            return listing.files();
        }

        @Override
        public Set<Map.Entry<String, SourceFile>> entrySet() {
            return files().entrySet();
        }

        @Override
        public Set<String> keySet() {
            return files().keySet();
        }

        @Override
        public @Nullable SourceFile get(Object key) {
            return files().get(key);
        }

        @Override
        public boolean containsKey(Object key) {
            return files().containsKey(key);
        }

        @Override
        public @Nullable Comparator<? super String> comparator() {
            return null;
        }

        @Override
        public SortedMap<String, SourceFile> subMap(String from, String to) {
            return files().subMap(from, to);
        }

        @Override
        public SortedMap<String, SourceFile> headMap(String to) {
            return files().headMap(to);
        }

        @Override
        public SortedMap<String, SourceFile> tailMap(String from) {
            return files().tailMap(from);
        }

        @Override
        public String firstKey() {
            return files().firstKey();
        }

        @Override
        public String lastKey() {
            return files().lastKey();
        }
    }
}
