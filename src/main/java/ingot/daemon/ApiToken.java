package ingot.daemon;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The bearer token of the API. */
public final class ApiToken {
    public static final String FILE = "api-token";

    private static final String SCHEME = "Bearer ";
    private static final Pattern FORM = Pattern.compile("[A-Za-z0-9._~+/=-]{16,512}");

    private final String token;

    private ApiToken(String token) {
        this.token = token;
    }

    /**
     * Reads the token from a file.
     *
     * @throws IllegalArgumentException if the file contains something else; the message does not quote the content
     */
    public static ApiToken read(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            String text = new String(in.readNBytes(1024), ISO_8859_1).strip();
            if (FORM.matcher(text).matches()) return new ApiToken(text);
        }
        throw new IllegalArgumentException(
                file + " contains no API token. A token is one line of 16 to 512 hex or Base64 characters.");
    }

    static ApiToken loadOrCreate(Path dataDir) {
        Path file = dataDir.resolve(FILE);
        try {
            if (!Files.exists(file)) {
                byte[] random = new byte[32];
                new SecureRandom().nextBytes(random);
                // A temporary file has mode 600 from the start, and with the move a crash can't leave half a token.
                Path draft = Files.createTempFile(dataDir, FILE, ".new");
                Files.writeString(draft, HexFormat.of().formatHex(random) + "\n", StandardOpenOption.SYNC);
                Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            }
            return read(file);
        } catch (IOException e) {
            throw new UncheckedIOException("Can't read or make the API token: " + e, e);
        }
    }

    /** Returns the value for the Authorization header. */
    public String authorization() {
        return SCHEME + token;
    }

    boolean admits(@Nullable String authorization) {
        return authorization != null
                && authorization.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
                && MessageDigest.isEqual(
                        token.getBytes(ISO_8859_1),
                        authorization.substring(SCHEME.length()).getBytes(ISO_8859_1));
    }
}
