package ingot.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads secrets from {@code --secrets-dir}, where they are files named {@code NAME/KEY}, as Kubernetes mounts them. */
public final class DirectorySecrets implements Secrets {
    private static final int MAX_LOGIN_BYTES = 4096;
    private static final int MAX_FILE_BYTES = 1 << 20;
    private static final int MAX_FILES = 64;

    /**
     * A name is one path element, and never {@code ..}. Links are followed, because a Kubernetes mount is made of them.
     */
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9._-]{0,252}");

    private final @Nullable Path dir;

    public DirectorySecrets(@Nullable Path dir) {
        this.dir = dir;
    }

    @Override
    public boolean has(String name) {
        return dir != null && NAME.matcher(name).matches() && Files.isDirectory(dir.resolve(name));
    }

    @Override
    public Lookup credentials(String name) {
        try {
            Path secret = folder(name);
            return Lookup.Found.of(
                    read(secret, "username", MAX_LOGIN_BYTES),
                    read(secret, "password", MAX_LOGIN_BYTES),
                    Files.exists(secret.resolve(PREVIOUS_PASSWORD))
                            ? read(secret, PREVIOUS_PASSWORD, MAX_LOGIN_BYTES)
                            : "");
        } catch (Unusable e) {
            return new Lookup.Missing(e.why);
        }
    }

    @Override
    public Contents contents(String name) {
        try {
            Path secret = folder(name);
            Map<String, String> files = new TreeMap<>();
            for (String key : keys(secret)) files.put(key, read(secret, key, MAX_FILE_BYTES));
            return new Contents(files, null);
        } catch (Unusable e) {
            return new Contents(Map.of(), e.why);
        }
    }

    private Path folder(String name) throws Unusable {
        if (!NAME.matcher(name).matches())
            throw new Unusable("A secret's name may contain only letters, digits, '.', '_' and '-'.");
        if (dir == null)
            throw new Unusable("There is no secret '%s': the daemon has no --secrets-dir.".formatted(name));
        if (!Files.isDirectory(dir.resolve(name)))
            throw new Unusable("There is no folder '%s' under --secrets-dir.".formatted(name));
        return dir.resolve(name);
    }

    /**
     * Returns the files of a secret. Files one folder down count too, so that a copy of /etc/kubernetes/pki can be a
     * secret. Entries that begin with a dot belong to the Kubernetes mount, and are left out.
     */
    private static List<String> keys(Path secret) throws Unusable {
        try (Stream<Path> found = Files.walk(secret, 2, FileVisitOption.FOLLOW_LINKS)) {
            List<String> keys = found.filter(Files::isRegularFile)
                    .map(file -> secret.relativize(file).toString())
                    .filter(key -> !key.startsWith("."))
                    .limit(MAX_FILES + 1)
                    .toList();
            if (keys.size() > MAX_FILES)
                throw new Unusable("The folder '%s' under --secrets-dir has more than %d files."
                        .formatted(secret.getFileName(), MAX_FILES));
            return keys;
        } catch (IOException | UncheckedIOException e) {
            throw new Unusable("The folder '%s' under --secrets-dir can't be read.".formatted(secret.getFileName()));
        }
    }

    private static String read(Path secret, String key, int maxBytes) throws Unusable {
        Path file = secret.resolve(key);
        if (Files.notExists(file)) throw new Unusable(secret, key, "is missing");
        // Opening a pipe would block for ever.
        if (Files.exists(file) && !Files.isRegularFile(file)) throw new Unusable(secret, key, "is not a plain file");
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(maxBytes + 1);
            if (bytes.length > maxBytes) throw new Unusable(secret, key, "is larger than " + maxBytes + " bytes");
            return Secrets.tidy(new String(bytes, UTF_8));
        } catch (AccessDeniedException e) {
            throw new Unusable(secret, key, "may not be read by the daemon's user");
        } catch (IOException e) {
            throw new Unusable(secret, key, "can't be read");
        }
    }

    private static final class Unusable extends Exception {
        private final String why;

        Unusable(String why) {
            this.why = why;
        }

        Unusable(Path secret, String key, String flaw) {
            this("The file %s/%s under --secrets-dir %s.".formatted(secret.getFileName(), key, flaw));
        }
    }
}
