package ingot.boot.image;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import ingot.boot.KeyValues;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * Downloads one image into a file, resuming where an earlier try or an earlier daemon was interrupted. Only one thread
 * may use a download at a time.
 */
final class Download {
    private static final int CHUNK_BYTES = 64 * 1024;
    /** The image's format is checked after this many bytes, which is more than one block of any compression. */
    private static final int FORMAT_CHECK_BYTES = 2 << 20;

    private static final int MAX_MISMATCHES = 3;
    private static final Duration MISMATCH_PAUSE = Duration.ofHours(1);

    final Path file;
    /** Records which checksum, and which version on the server, the bytes downloaded so far belong to. */
    private final Path note;

    private final FileKind kind;
    private final String wanted;
    private String mismatched = "";
    private int mismatches;
    private long mismatchNanos;

    /** Prepares a download. {@code wanted} describes the checksum, as {@link Checksum#describe} does. */
    Download(Path dir, String key, FileKind kind, String wanted) {
        this.kind = kind;
        this.wanted = wanted;
        file = dir.resolve(key + ".download");
        note = dir.resolve(key + ".resume");
    }

    /** Finishes the download, verifies the file, and returns its SHA-256. */
    String complete(ImageSource source, Checksum expected, Duration stall)
            throws ImageException, UnusableImage, IOException {
        KeyValues noted = KeyValues.parse(Files.exists(note) ? new String(Files.readAllBytes(note), UTF_8) : "");
        boolean ours = Files.exists(file) && noted.all("checksum").equals(List.of(expected.hex()));
        String validator = ours ? noted.all("validator").stream().findFirst().orElse("") : "";
        long have = ours ? Files.size(file) : 0;
        // The file is already complete if the daemon was stopped while it converted the image.
        if (ours && noted.all("size").equals(List.of(Long.toString(have))) && expected.matches(file))
            return Checksum.sha256(file);

        String version;
        try (ImageSource.Body body = source.open(stall, validator.isEmpty() ? 0 : have, validator)) {
            stopIfClosed();
            version = expected.hex() + " " + (body.start > 0 ? validator : body.validator);
            if (!version.equals(mismatched)) mismatches = 0;
            if (mismatches >= MAX_MISMATCHES && System.nanoTime() - mismatchNanos < MISMATCH_PAUSE.toNanos())
                throw mismatch(source);
            if (body.start == 0) {
                discard();
                Files.writeString(
                        note,
                        new KeyValues()
                                .add("checksum", expected.hex())
                                .add("validator", body.validator)
                                .add("size", body.length)
                                .text());
            }
            append(body);
        }
        if (expected.matches(file)) return expected.isSha256() ? expected.hex() : Checksum.sha256(file);
        discard();
        mismatched = version;
        mismatches++;
        mismatchNanos = System.nanoTime();
        throw mismatch(source);
    }

    private void append(ImageSource.Body body) throws ImageException, UnusableImage, IOException {
        try (OutputStream out = CacheFileStream.to(file, CREATE, APPEND)) {
            long size = body.start;
            for (byte[] chunk = body.read(CHUNK_BYTES); chunk.length > 0; chunk = body.read(CHUNK_BYTES)) {
                stopIfClosed();
                out.write(chunk);
                if (kind == FileKind.IMAGE && size < FORMAT_CHECK_BYTES && size + chunk.length >= FORMAT_CHECK_BYTES)
                    ImageFormats.content(file, false);
                size += chunk.length;
            }
        }
    }

    /**
     * Ends the download if the cache was closed, since the file may belong to another cache by now. Neither the socket
     * nor the file reacts to an interrupt by itself.
     */
    private static void stopIfClosed() throws InterruptedIOException {
        if (Thread.currentThread().isInterrupted()) throw new InterruptedIOException();
    }

    void discard() throws IOException {
        Files.deleteIfExists(file);
        Files.deleteIfExists(note);
    }

    /**
     * Returns the error for a wrong digest. The message leaves out the digest that was found: an error page may have a
     * new one at each try, and the status would change every time.
     */
    private ImageException mismatch(ImageSource source) {
        return Checksum.wrong("The %s %s does not have %s.".formatted(kind.noun, source, wanted));
    }
}
