package ingot.cli.repo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import ingot.cli.CommandError;
import ingot.status.Text;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A set of files that are written together, and never replace an existing file. */
final class NewFiles {
    private record Content(String text, boolean secret) {}

    private final Map<Path, Content> files = new LinkedHashMap<>();

    void add(Path file, String text) {
        files.put(file.toAbsolutePath(), new Content(text, false));
    }

    /** Adds a file that only its owner can read, from the moment that it is created. */
    void addSecret(Path file, String text) {
        files.put(file.toAbsolutePath(), new Content(text, true));
    }

    /**
     * Writes the files that don't exist yet. If any of the files exists with other content, nothing is written.
     *
     * @param advice the sentence that ends the error message in that case
     */
    void write(String advice) {
        List<String> differing = files.entrySet().stream()
                .filter(file ->
                        Files.exists(file.getKey(), NOFOLLOW_LINKS) && !hasContent(file.getKey(), file.getValue()))
                .map(file -> file.getKey().normalize().toString())
                .toList();
        if (!differing.isEmpty())
            throw CommandError.problem("Nothing was written, since these exist with other content: "
                    + Text.names(differing) + ". " + advice);
        files.forEach((file, content) -> {
            try {
                if (!Files.exists(file, NOFOLLOW_LINKS)) create(file, content);
            } catch (IOException e) {
                String why = e instanceof AccessDeniedException
                        ? "permission denied"
                        : e instanceof FileAlreadyExistsException ? e.getMessage() + " is in the way" : e.getMessage();
                throw CommandError.problem("Can't write " + file + ": " + why);
            }
        });
    }

    /**
     * Returns whether the file already has that content. Line ends are ignored, since Git may have changed them, and
     * the daemon drops the last line end of a secret.
     */
    private static boolean hasContent(Path file, Content content) {
        try {
            return Files.isRegularFile(file)
                    && Files.readString(file)
                            .lines()
                            .toList()
                            .equals(content.text().lines().toList());
        } catch (IOException e) {
            return false;
        }
    }

    private static void create(Path file, Content content) throws IOException {
        Path folder = requireNonNull(file.getParent());
        if (content.secret()) {
            Files.createDirectories(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            Files.writeString(file, content.text(), UTF_8);
        } else {
            Files.createDirectories(folder);
            Files.writeString(file, content.text(), UTF_8, StandardOpenOption.CREATE_NEW);
        }
    }
}
