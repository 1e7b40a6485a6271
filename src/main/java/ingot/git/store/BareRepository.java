package ingot.git.store;

import static java.util.Objects.requireNonNull;

import ingot.git.objects.GitMessages;
import ingot.git.objects.PackBuilder;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.jgit.internal.storage.pack.PackWriter;
import org.eclipse.jgit.lib.NullProgressMonitor;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.lib.RepositoryBuilder;
import org.eclipse.jgit.storage.pack.PackConfig;
import org.eclipse.jgit.util.FileUtils;

/** A bare repository on disk that only this process uses, and that stays usable if the process is killed. */
final class BareRepository implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(BareRepository.class.getName());
    private static final Pattern UNFINISHED = Pattern.compile(".*\\.lock|incoming_.*");

    private final Path dir;
    private final Path packDir;
    private final Repository git;

    /** Opens the repository, creating whatever is missing and clearing what a killed process left half done. */
    BareRepository(Path dir) throws IOException {
        this.dir = dir;
        packDir = Files.createDirectories(dir.resolve("objects/pack"));
        Files.createDirectories(dir.resolve("refs/ingot"));
        try (Stream<Path> files = Files.walk(dir)) {
            for (Path file : files.filter(BareRepository::unfinished).toList()) Files.delete(file);
        }
        if (Files.notExists(dir.resolve("HEAD"))) {
            for (String folder : List.of("objects", "refs", "..")) sync(dir.resolve(folder));
            write("HEAD", "ref: refs/heads/main\n");
        }
        git = new RepositoryBuilder().setGitDir(dir.toFile()).setBare().build();
    }

    private static boolean unfinished(Path file) {
        String name = file.getFileName().toString();
        // JGit can't read a pack without its index, yet would take it for a copy of the next pack of that name.
        boolean unindexed = name.endsWith(".pack") && Files.notExists(file.resolveSibling(packName(file) + ".idx"));
        return Files.isRegularFile(file)
                && (unindexed || UNFINISHED.matcher(name).matches());
    }

    Repository git() {
        return git;
    }

    /** Moves a damaged repository aside for a person to look at, in place of any that was moved aside earlier. */
    static void setAside(Path dir, Throwable damage) throws IOException {
        Path aside = dir.resolveSibling(dir.getFileName() + ".damaged");
        if (Files.exists(dir)) {
            FileUtils.delete(aside.toFile(), FileUtils.RECURSIVE | FileUtils.SKIP_MISSING);
            Files.move(dir, aside);
        }
        LOG.warning("Set %s aside as damaged, and started it afresh: %s".formatted(dir, GitMessages.rootText(damage)));
    }

    /** Replaces a small file durably. JGit's way is not used, since it deletes the old file if the rename fails. */
    void write(String name, String content) throws IOException {
        Path draft = dir.resolve("incoming_file");
        Files.writeString(draft, content);
        sync(draft);
        Path file = dir.resolve(name);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        sync(requireNonNull(file.getParent()));
    }

    void store(PackBuilder objects) throws IOException {
        objects.storeIn(git);
        syncPacks();
    }

    /** Syncs the names of new packs to disk. This must happen before any ref points into those packs. */
    void syncPacks() throws IOException {
        sync(packDir);
    }

    private static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }

    Set<String> packs() throws IOException {
        try (Stream<Path> files = Files.list(packDir)) {
            return files.map(BareRepository::packName).collect(Collectors.toCollection(HashSet::new));
        }
    }

    private static String packName(Path file) {
        String name = file.getFileName().toString();
        return name.substring(0, (name + ".").indexOf('.'));
    }

    /** Copies everything that these commits reach into one pack, and returns its name. */
    String repack(Set<ObjectId> commits, PackConfig config) throws IOException {
        Path pack = dir.resolve("objects/incoming_all.pack");
        Path index = dir.resolve("objects/incoming_all.idx");
        try (ObjectReader reader = git.newObjectReader();
                PackWriter writer = new PackWriter(config, reader)) {
            writer.setDeltaBaseAsOffset(true);
            writer.preparePack(NullProgressMonitor.INSTANCE, commits, PackWriter.NONE);
            String name = "pack-" + writer.computeName().name();
            if (Files.exists(packDir.resolve(name + ".idx"))) return name;
            // Writing through a channel lets an interrupt stop the work.
            try (FileChannel file = FileChannel.open(
                            pack,
                            StandardOpenOption.CREATE,
                            StandardOpenOption.TRUNCATE_EXISTING,
                            StandardOpenOption.WRITE);
                    OutputStream out = new BufferedOutputStream(Channels.newOutputStream(file))) {
                writer.writePack(NullProgressMonitor.INSTANCE, NullProgressMonitor.INSTANCE, out);
            }
            try (OutputStream out = Files.newOutputStream(index)) {
                writer.writeIndex(out);
            }
            sync(pack);
            sync(index);
            Files.move(pack, packDir.resolve(name + ".pack"), StandardCopyOption.ATOMIC_MOVE);
            Files.move(index, packDir.resolve(name + ".idx"), StandardCopyOption.ATOMIC_MOVE);
            syncPacks();
            return name;
        } finally {
            Files.deleteIfExists(pack);
            Files.deleteIfExists(index);
        }
    }

    /** Deletes those packs. The caller must make sure that nothing reads the repository meanwhile. */
    void deletePacks(Set<String> names) throws IOException {
        try (Stream<Path> files = Files.list(packDir)) {
            // Sorting deletes each index before its pack.
            for (Path file : files.filter(file -> names.contains(packName(file)))
                    .sorted()
                    .toList()) Files.delete(file);
        } finally {
            // Closing the database makes JGit close its packs and list them again.
            git.getObjectDatabase().close();
        }
    }

    @Override
    public void close() {
        git.close();
    }
}
