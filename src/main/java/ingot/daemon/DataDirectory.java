package ingot.daemon;

import ingot.boot.BootException;
import ingot.boot.image.ImageCache;
import ingot.git.GitStore;
import ingot.git.Signing;
import ingot.git.trust.DaemonSigningKey;
import ingot.secrets.Key;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/**
 * The files that the daemon keeps on its own machine. Opening the directory locks it for this process, and uses no
 * network.
 */
public final class DataDirectory implements AutoCloseable {
    final GitStore git;
    final KeyFile keyFile;
    final Key key;
    final ApiToken token;
    final ImageCache images;

    private DataDirectory(GitStore git, KeyFile keyFile, ApiToken token, ImageCache images) {
        this.git = git;
        this.keyFile = keyFile;
        this.key = keyFile.key;
        this.token = token;
        this.images = images;
    }

    public static DataDirectory open(DaemonSettings settings) {
        GitStore git = null;
        try {
            // Check the boot settings now, or a standby would show a mistake in them only when it has to take over.
            if (settings.boot() != null) settings.boot().check();
            create(settings.dataDir());
            DaemonSettings.Guards guards = settings.guards();
            if (guards.webhookSecret() != null) Webhook.secretIn(guards.webhookSecret());
            if (settings.lease() != null && !Files.exists(settings.key()))
                throw new IllegalArgumentException(
                        "There is no key file " + settings.key()
                                + ". With --lease none is made, since every replica needs the same: make one with ingot recipient --create.");
            KeyFile keyFile = new KeyFile(settings.key());
            git = GitStore.open(
                    settings.git(),
                    guards.allowedSigners().isEmpty()
                            ? null
                            : new Signing(guards.allowedSigners(), new DaemonSigningKey(keyFile.key::sign)));
            return new DataDirectory(
                    git,
                    keyFile,
                    ApiToken.loadOrCreate(settings.dataDir()),
                    new ImageCache(settings.dataDir().resolve("images")));
        } catch (UncheckedIOException | IllegalArgumentException | BootException e) {
            if (git != null) git.close();
            throw new StartException(e);
        }
    }

    private static void create(Path dir) {
        try {
            if (!Files.isDirectory(dir))
                Files.createDirectories(
                        dir, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        } catch (IOException e) {
            throw new UncheckedIOException("Can't create the data directory: " + e, e);
        }
    }

    @Override
    public void close() {
        images.close();
        git.close();
    }
}
