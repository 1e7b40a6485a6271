package ingot.boot.image;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.status.report.ImageState;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The digest that an image must have. Its length tells whether it is SHA-256 or SHA-512. */
record Checksum(String hex) {
    private static final int MAX_FILE_BYTES = 4 << 20;
    /**
     * A file of the maximum size can't have this many lines with a digest on each. Without the limit, millions of short
     * lines would take 100 MiB of memory.
     */
    private static final int MAX_LINES = 100_000;

    private static final String HEX = "(?<hex>\\p{XDigit}{128}|\\p{XDigit}{64})";
    private static final Pattern BARE = Pattern.compile("(?i)(?:sha(?:256|512):)?" + HEX + "(?:\\s+\\*?-)?");
    private static final Pattern GNU = Pattern.compile(HEX + "\\s++\\*?(?:\\./)?(?<name>.+)");
    private static final Pattern BSD =
            Pattern.compile("(?i)SHA(?:2-)?(?:256|512) ?\\((?:\\./)?(?<name>.+)\\) ?= ?" + HEX);

    /**
     * Returns the digest that a Profile's {@code checksum} stands for. The value is either the digest itself, or the
     * URL of a checksum file that lists the image.
     */
    static Checksum resolve(String checksum, ImageSource image, Duration stall) throws ImageException {
        Matcher literal = BARE.matcher(checksum);
        if (literal.matches()) return of(literal);
        ImageSource file = ImageSource.ofChecksumFile(checksum);
        try (ImageSource.Body body = file.open(stall, 0, "")) {
            byte[] bytes = body.read(MAX_FILE_BYTES + 1);
            if (bytes.length > MAX_FILE_BYTES) throw wrong("The checksum file " + file + " is larger than 4 MiB.");
            return find(new String(bytes, UTF_8), image.path())
                    .orElseThrow(() -> wrong(
                            "The checksum file " + file + " has no SHA-256 or SHA-512 for the image " + image + "."));
        }
    }

    /**
     * Describes the checksum for a status message. The content of a checksum file is never quoted, because its URL
     * could name one of the daemon's own files, such as the API token.
     */
    static String describe(String checksum) {
        Matcher literal = BARE.matcher(checksum);
        return literal.matches() ? "the checksum " + of(literal).hex() : "the checksum that its checksum file gives";
    }

    static Optional<Checksum> find(String text, String path) {
        List<String> lines =
                signedPart(text.replace("\uFEFF", "")
                                .lines()
                                .limit(MAX_LINES)
                                .map(String::strip)
                                .toList())
                        .stream()
                        .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                        .toList();
        Checksum best = null;
        int longest = 0;
        Set<Checksum> namesakes = new HashSet<>();
        for (String line : lines) {
            Matcher bare = BARE.matcher(line);
            if (lines.size() == 1 && bare.matches()) return Optional.of(of(bare));
            for (Pattern form : List.of(GNU, BSD)) {
                Matcher named = form.matcher(line);
                if (!named.matches()) continue;
                // The longest match wins, because a checksum file for a whole tree may list the same name in several
                // directories.
                String name = named.group("name");
                if (fileName(name).equals(fileName(path))) namesakes.add(of(named));
                if (name.length() > longest && ("/" + path).endsWith("/" + name)) {
                    best = of(named);
                    longest = name.length();
                }
            }
        }
        // A build often writes the file with the directories of its own machine, which the URL does not have.
        return best == null && namesakes.size() == 1 ? namesakes.stream().findFirst() : Optional.ofNullable(best);
    }

    private static String fileName(String path) {
        return path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
    }

    /**
     * Returns the lines of a clearsigned file between its headers and its signature, or all lines of any other file.
     */
    private static List<String> signedPart(List<String> lines) {
        int begin = lines.indexOf("-----BEGIN PGP SIGNED MESSAGE-----");
        if (begin < 0) return lines;
        return lines.stream()
                .skip(begin + 1L)
                .dropWhile(line -> line.startsWith("Hash:"))
                .takeWhile(line -> !line.equals("-----BEGIN PGP SIGNATURE-----"))
                .map(line -> line.replaceFirst("^- ", ""))
                .toList();
    }

    boolean matches(Path file) throws IOException {
        return hex.equals(digest(isSha256() ? "SHA-256" : "SHA-512", file));
    }

    static String sha256(Path file) throws IOException {
        return digest("SHA-256", file);
    }

    private static String digest(String algorithm, Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            MessageDigest digest = MessageDigest.getInstance(algorithm);
            in.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
            return HexFormat.of().formatHex(digest.digest());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    boolean isSha256() {
        return hex.length() == 64;
    }

    static ImageException wrong(String detail) {
        return new ImageException(ImageState.Flaw.CHECKSUM_WRONG, detail);
    }

    private static Checksum of(Matcher match) {
        return new Checksum(match.group("hex").toLowerCase(Locale.ROOT));
    }
}
