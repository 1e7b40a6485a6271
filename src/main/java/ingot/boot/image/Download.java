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

/** Brings one image into a file, going on where an earlier try, or an earlier daemon, was cut. One thread at a time. */
final class Download {
    private static final int CHUNK_BYTES = 64 * 1024;
    /** More than a block of any compression, so that the content shows. */
    private static final int SCREEN_BYTES = 2 << 20;

    private static final int MAX_MISMATCHES = 3;
    private static final Duration MISMATCH_PAUSE = Duration.ofHours(1);

    final Path file;
    /** Says which checksum, and which version on the server, the bytes so far belong to. */
    private final Path note;

    private final String wanted;
    private String mismatched = "";
    private int mismatches;
    private long mismatchNanos;

    /** {@code wanted} is from {@link Checksum#describe}. */
    Download(Path dir, String key, String wanted) {
        this.wanted = wanted;
        file = dir.resolve(key + ".download");
        note = dir.resolve(key + ".resume");
    }

    /** On return the file is whole and verified. Gives its SHA-256. */
    String complete(ImageSource source, Checksum expected, Duration stall)
            throws ImageException, UnusableImage, IOException {
        KeyValues noted = KeyValues.parse(Files.exists(note) ? new String(Files.readAllBytes(note), UTF_8) : "");
        boolean ours = Files.exists(file) && noted.all("checksum").equals(List.of(expected.hex()));
        String validator = ours ? noted.all("validator").stream().findFirst().orElse("") : "";
        long have = ours ? Files.size(file) : 0;
        // A daemon that was stopped while it converted the image has all of it.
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
                if (size < SCREEN_BYTES && size + chunk.length >= SCREEN_BYTES) ImageFormats.content(file, false);
                size += chunk.length;
            }
        }
    }

    /** Neither the socket nor the file heeds an interrupt, and the file may be another cache's by now. */
    private static void stopIfClosed() throws InterruptedIOException {
        if (Thread.currentThread().isInterrupted()) throw new InterruptedIOException();
    }

    void discard() throws IOException {
        Files.deleteIfExists(file);
        Files.deleteIfExists(note);
    }

    /** Leaves out the digest seen: that of an error page changes at each try, and the status with it. */
    private ImageException mismatch(ImageSource source) {
        return Checksum.wrong("The image %s does not have %s.".formatted(source, wanted));
    }
}
