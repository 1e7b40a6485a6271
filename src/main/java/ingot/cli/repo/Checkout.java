package ingot.cli.repo;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.fleet.Digests;
import ingot.fleet.source.OutsideFiles;
import ingot.fleet.source.SourceFile;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.SortedMap;
import java.util.TreeMap;

/** Reads the files of a work tree in the form in which the daemon reads those of a commit. */
public final class Checkout {
    private Checkout() {}

    /**
     * Lists the files below a folder by their path from that folder, without reading them. Folders whose names begin
     * with a dot are skipped, and links are not followed.
     *
     * @throws UncheckedIOException if a folder can't be listed
     */
    public static SortedMap<String, SourceFile> read(Path dir) {
        SortedMap<String, SourceFile> files = new TreeMap<>();
        try {
            Path root = dir.toRealPath();
            Files.walkFileTree(root, new SimpleFileVisitor<>() {
                @Override
                public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
                    return hidden(root, folder) ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
                }

                @Override
                public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                    // Git stores no pipes or devices, and reading one could block for ever.
                    if (!attributes.isOther()) {
                        files.put(
                                root.relativize(file).toString().replace(File.separatorChar, '/'),
                                new OnDisk(file, attributes.size(), attributes.isSymbolicLink()));
                    }
                    return FileVisitResult.CONTINUE;
                }

                @Override
                public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
                    if (hidden(root, file) && Files.isDirectory(file)) return FileVisitResult.CONTINUE;
                    throw e;
                }
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return files;
    }

    /**
     * Returns the way to the other files of the clone that contains the folder. If no clone does, nothing shows where
     * the repository ends, and the whole file system counts.
     */
    public static OutsideFiles around(Path dir) {
        try {
            Path real = dir.toRealPath();
            Path root = root(real);
            return new OutsideFiles(
                    root.relativize(real).toString().replace(File.separatorChar, '/'), name -> at(root, name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the root of the clone that contains a real path, or that of the file system if no clone does. */
    static Path root(Path real) {
        Path top = real;
        while (top.getParent() != null && !Files.exists(top.resolve(".git"))) top = top.getParent();
        return top;
    }

    private static SortedMap<String, SourceFile> at(Path root, String name) {
        SortedMap<String, SourceFile> files = new TreeMap<>();
        String reached = "";
        try {
            for (String part : name.split("/", -1)) {
                Path file = root.resolve(reached + part);
                if (!Files.exists(file, LinkOption.NOFOLLOW_LINKS)) return files;
                var found = Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
                if (!found.isDirectory()) {
                    if (found.isSymbolicLink() || (found.isRegularFile() && name.equals(reached + part)))
                        files.put(reached + part, new OnDisk(file, found.size(), found.isSymbolicLink()));
                    return files;
                }
                reached += part + "/";
            }
        } catch (InvalidPathException noSuchFile) {
            return files;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        read(root.resolve(name)).forEach((path, file) -> files.put(name + "/" + path, file));
        return files;
    }

    private static boolean hidden(Path root, Path folder) {
        return !folder.equals(root) && String.valueOf(folder.getFileName()).startsWith(".");
    }

    private record OnDisk(Path path, long size, boolean link) implements SourceFile {
        @Override
        public String id() {
            return Digests.sha256(bytes());
        }

        /** Returns the file's content. As in Git, the content of a link is the name of its target. */
        @Override
        public byte[] bytes() {
            try {
                if (link) return Files.readSymbolicLink(path).toString().getBytes(UTF_8);
                try (InputStream in = Files.newInputStream(path, LinkOption.NOFOLLOW_LINKS)) {
                    return in.readAllBytes();
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
