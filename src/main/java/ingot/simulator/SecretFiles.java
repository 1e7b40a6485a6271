package ingot.simulator;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import ingot.secrets.Credentials;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.Set;

/** Keeps a simulated BMC's login in a folder, from which the daemon reads it as a secret. */
final class SecretFiles {
    private static final SecureRandom RANDOM = new SecureRandom();

    /** The password has 16 characters, since IPMI allows at most 20 bytes. */
    final Credentials account = new Credentials("admin", HexFormat.of().toHexDigits(RANDOM.nextLong()));

    private final Path folder;
    private final Set<Fault> faults = EnumSet.noneOf(Fault.class);

    SecretFiles(Path folder) {
        this.folder = folder;
        write();
    }

    synchronized void change(Fault fault, boolean present) {
        if (present ? faults.add(fault) : faults.remove(fault)) write();
    }

    private void write() {
        try {
            if (faults.contains(Fault.SECRET_MISSING)) {
                for (Path path : new Path[] {folder.resolve("password"), folder.resolve("username"), folder})
                    Files.deleteIfExists(path);
            } else {
                Files.createDirectories(folder);
                replace("username", account.username());
                replace("password", faults.contains(Fault.WRONG_PASSWORD) ? "not-the-password" : account.password());
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Can't write the secret " + folder, e);
        }
    }

    /**
     * Replaces a file atomically, so that the daemon never tries half a password. Going through a temporary file also
     * leaves the file readable by its owner alone.
     */
    private void replace(String key, String value) throws IOException {
        Files.move(
                Files.writeString(Files.createTempFile(folder, null, null), value), folder.resolve(key), ATOMIC_MOVE);
    }
}
