package ingot.daemon;

import ingot.reconcile.KeyCheck;
import ingot.secrets.Key;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The file that {@code --key} names. If the file is missing, a new key stays in memory until the daemon has seen that
 * the fleet has no other. A refused start thus leaves no key that someone could take for the fleet's, or back up in its
 * place.
 */
final class KeyFile {
    final Key key;
    private final Path file;
    private boolean stored;

    /**
     * Loads the key, or makes a new one.
     *
     * @throws UncheckedIOException if the file is damaged, or is missing and can't be created
     */
    KeyFile(Path file) {
        this.file = file;
        stored = Files.exists(file, LinkOption.NOFOLLOW_LINKS);
        if (!stored) Key.checkCreatable(file);
        key = stored ? Key.load(file) : Key.generate();
    }

    KeyCheck.Keeper keeper(List<String> lostKeys, Consumer<String> log) {
        return new KeyCheck.Keeper() {
            @Override
            public boolean declaredLost(String statusId) {
                return lostKeys.contains(statusId);
            }

            @Override
            public String place() {
                return stored ? file.toString() : file + ", which is missing";
            }

            @Override
            public @Nullable String keep() {
                return stored ? null : store(log);
            }
        };
    }

    private @Nullable String store(Consumer<String> log) {
        try {
            if (!key.storeIfAbsent(file).recipient().equals(key.recipient()))
                return "A key was put at " + file + " after the daemon had started. Start the daemon again to use it.";
        } catch (UncheckedIOException e) {
            return e.getMessage();
        }
        stored = true;
        log.accept("Made a new key at %s, with the recipient %s. Back it up now: nothing can make it again."
                .formatted(file, key.recipient()));
        return null;
    }
}
