package ingot.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Secrets as Kubernetes mounts them: the files {@code NAME/username} and {@code NAME/password}. */
public final class DirectorySecrets implements Secrets {
    private static final int MAX_BYTES = 4096;

    /** One path element, and never {@code ..}. Links are followed, since a mount is made of them. */
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9._-]{0,252}");

    private static final Pattern EDITOR_MARKS = Pattern.compile("\\A\uFEFF|\r?\n\\z");

    private final @Nullable Path dir;

    public DirectorySecrets(@Nullable Path dir) {
        this.dir = dir;
    }

    @Override
    public Lookup credentials(String name) {
        if (!NAME.matcher(name).matches()) {
            return new Lookup.Missing("A secret's name may hold only letters, digits, '.', '_' and '-'.");
        }
        if (dir == null) {
            return new Lookup.Missing("There is no secret %s: the daemon has no --secrets-dir.".formatted(name));
        }
        Path secret = dir.resolve(name);
        if (!Files.isDirectory(secret)) {
            return new Lookup.Missing("There is no folder %s under --secrets-dir.".formatted(name));
        }
        try {
            return new Lookup.Found(new Credentials(read(secret, "username"), read(secret, "password")));
        } catch (Unusable e) {
            return new Lookup.Missing("The file %s/%s under --secrets-dir %s.".formatted(name, e.key, e.getMessage()));
        }
    }

    private static String read(Path secret, String key) throws Unusable {
        Path file = secret.resolve(key);
        if (Files.notExists(file)) throw new Unusable(key, "is missing");
        // Opening a pipe would block for ever.
        if (Files.exists(file) && !Files.isRegularFile(file)) throw new Unusable(key, "is not a plain file");
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) throw new Unusable(key, "is larger than " + MAX_BYTES + " bytes");
            return EDITOR_MARKS.matcher(new String(bytes, UTF_8)).replaceAll("");
        } catch (AccessDeniedException e) {
            throw new Unusable(key, "may not be read by the daemon's user");
        } catch (IOException e) {
            throw new Unusable(key, "can't be read");
        }
    }

    private static final class Unusable extends Exception {
        private final String key;

        Unusable(String key, String why) {
            super(why);
            this.key = key;
        }
    }
}
