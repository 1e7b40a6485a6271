package ingot.boot.image;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.boot.KeyValues;
import ingot.fleet.Profile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The cache's directory. {@code HEX.img} is a verified image, and {@code KEY.ref} says which one a URL and checksum gave.
 * Each gets its name only once it is whole and synced, so after a crash there is nothing to doubt.
 */
final class Store {
    private static final int CHUNK_BYTES = 64 * 1024;
    private static final String FORMAT = "1";

    private final Path dir;

    Store(Path dir) {
        this.dir = dir.toAbsolutePath();
    }

    /** Clears away unfinished downloads, and gives the digest for each key whose image is there. */
    Map<String, String> recover() throws IOException {
        Map<String, String> digests = new HashMap<>();
        Files.createDirectories(dir);
        try (DirectoryStream<Path> files = Files.newDirectoryStream(dir)) {
            for (Path file : files) {
                String name = file.getFileName().toString();
                if (name.endsWith(".part")) Files.deleteIfExists(file);
                if (!name.endsWith(".ref")) continue;
                KeyValues ref = KeyValues.parse(new String(Files.readAllBytes(file), UTF_8));
                if (!ref.all("format").equals(List.of(FORMAT))) continue;
                for (String sha256 : ref.all("sha256")) {
                    if (find(sha256) != null) digests.put(name.replace(".ref", ""), sha256);
                }
            }
        }
        return digests;
    }

    @Nullable
    CachedImage find(String sha256) {
        if (!sha256.matches("[0-9a-f]{64}")) return null;
        Path file = dir.resolve(sha256 + ".img");
        try (InputStream in = Files.newInputStream(file)) {
            return new CachedImage(file, sha256, Formats.compression(in.readNBytes(Formats.HEAD_BYTES)));
        } catch (IOException e) {
            return null;
        }
    }

    /** Downloads the image unless it is here already, and gives its SHA-256. */
    String fetch(String key, Profile.Image image, Duration stall) throws ImageException, IOException {
        Source source = Source.of("image", image.url());
        Checksum expected = Checksum.resolve(image.checksum(), source, stall);
        String sha256 = find(expected.hex()) != null ? expected.hex() : download(source, expected, stall);
        write(
                out -> {
                    append(
                            out,
                            new KeyValues()
                                    .add("format", FORMAT)
                                    .add("sha256", sha256)
                                    .text()
                                    .getBytes(UTF_8));
                    return key;
                },
                ".ref");
        return sha256;
    }

    private String download(Source source, Checksum expected, Duration stall) throws ImageException, IOException {
        return write(
                out -> {
                    MessageDigest sha256 = digest("SHA-256");
                    MessageDigest sha512 = digest("SHA-512");
                    try (Source.Body body = source.open(stall)) {
                        byte[] chunk = body.read(Formats.HEAD_BYTES);
                        Formats.requireRaw(chunk, source);
                        for (; chunk.length > 0; chunk = body.read(CHUNK_BYTES)) {
                            sha256.update(chunk);
                            if (!expected.isSha256()) sha512.update(chunk);
                            append(out, chunk);
                        }
                    }
                    String name = HexFormat.of().formatHex(sha256.digest());
                    String actual = expected.isSha256() ? name : HexFormat.of().formatHex(sha512.digest());
                    if (actual.equals(expected.hex())) return name;
                    // Leaves out the digest seen: that of an error page changes at each try, and the status with it.
                    throw Checksum.wrong(
                            "The image %s does not have the checksum %s.".formatted(source, expected.hex()));
                },
                ".img");
    }

    private interface Content {
        /** Gives the name that the file has earned. */
        String writeTo(FileChannel out) throws ImageException, IOException;
    }

    private String write(Content content, String suffix) throws ImageException, IOException {
        Path part = Files.createTempFile(Files.createDirectories(dir), null, ".part");
        try (FileChannel out = FileChannel.open(part, StandardOpenOption.WRITE)) {
            String name = content.writeTo(out);
            out.force(true);
            Files.move(part, dir.resolve(name + suffix), StandardCopyOption.ATOMIC_MOVE);
            return name;
        } finally {
            Files.deleteIfExists(part);
        }
    }

    private static void append(FileChannel out, byte[] bytes) throws IOException {
        ByteBuffer buffer = ByteBuffer.wrap(bytes);
        while (buffer.hasRemaining()) out.write(buffer);
    }

    private static MessageDigest digest(String algorithm) {
        try {
            return MessageDigest.getInstance(algorithm);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
