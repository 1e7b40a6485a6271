package ingot.boot.image;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import ingot.fleet.Loopback;
import ingot.status.report.ImageState;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;

/**
 * The URL of an image, a firmware file or a checksum file, and the means to read it. Neither {@link #toString} nor any
 * error shows the URL's credentials or query.
 */
final class ImageSource {
    private static final int MAX_REDIRECTS = 10;
    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
    private static final Pattern RANGE = Pattern.compile("bytes (\\d{1,18})-(\\d{1,18})/(\\d{1,18})");

    private final String role;
    private final URI uri;

    /** True for a checksum file. No digest protects its content, so it must not cross a network as plain HTTP. */
    private final boolean needsSecureTransport;

    private ImageSource(String role, URI uri, boolean needsSecureTransport) {
        this.needsSecureTransport = needsSecureTransport;
        this.role = role;
        this.uri = uri;
    }

    static ImageSource of(FileKind kind, String url) throws ImageException {
        return of(kind.noun, url, false);
    }

    static ImageSource ofChecksumFile(String url) throws ImageException {
        return of("checksum file", url, true);
    }

    private static ImageSource of(String role, String url, boolean needsSecureTransport) throws ImageException {
        URI uri;
        try {
            uri = new URI(url);
        } catch (URISyntaxException e) {
            throw new ImageException(ImageState.Flaw.MISSING, "The URL of the " + role + " is malformed.");
        }
        boolean local = "file".equalsIgnoreCase(uri.getScheme()) && uri.getPath() != null && uri.getAuthority() == null;
        if (local || isWeb(uri)) return new ImageSource(role, uri, needsSecureTransport);
        throw new ImageException(
                ImageState.Flaw.MISSING,
                "The URL of the " + role + " must start with http://HOST, https://HOST or file:///.");
    }

    private static boolean isWeb(URI uri) {
        return uri.getHost() != null && ("http".equalsIgnoreCase(uri.getScheme()) || isTls(uri));
    }

    private static boolean isTls(URI uri) {
        return "https".equalsIgnoreCase(uri.getScheme());
    }

    private static String origin(URI uri) {
        return uri.getScheme() + "://" + requireNonNullElse(uri.getHost(), "")
                + (uri.getPort() < 0 ? "" : ":" + uri.getPort());
    }

    String path() {
        return uri.getPath();
    }

    @Override
    public String toString() {
        return origin(uri) + uri.getRawPath();
    }

    /**
     * Opens the file for reading. The body starts at {@code offset} if the server supports ranges and still has the
     * version that {@code validator} names, and otherwise at 0.
     *
     * @param stall the longest time to wait for the server
     */
    Body open(Duration stall, long offset, String validator) throws ImageException {
        try {
            if (isWeb(uri)) return request(stall, offset, validator);
            Path file = Path.of(uri.getPath());
            if (!Files.isRegularFile(file)) throw failure("there is no such file");
            if (!Files.isReadable(file)) throw failure("the daemon may not read it");
            return new Body(
                    Files.newInputStream(file),
                    0,
                    Files.size(file),
                    Files.getLastModifiedTime(file).toString());
        } catch (IOException e) {
            throw failure(e);
        } catch (IllegalArgumentException e) {
            throw failure("its URL, or one that it redirects to, is malformed");
        }
    }

    /**
     * Sends the request and follows redirects. The JDK can't be left to follow them, since it follows none from http to
     * https.
     */
    private Body request(Duration stall, long offset, String validator) throws IOException, ImageException {
        URI at = uri;
        for (int redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
            if (needsSecureTransport && Loopback.isPlainHttpBeyond(at))
                throw failure("it would come over plain HTTP from another machine");
            var connection = (HttpURLConnection) at.toURL().openConnection();
            connection.setInstanceFollowRedirects(false);
            connection.setConnectTimeout((int) stall.toMillis());
            connection.setReadTimeout((int) stall.toMillis());
            connection.setRequestProperty("Accept", "*/*");
            connection.setRequestProperty("User-Agent", "ingot");
            if (uri.getUserInfo() != null && origin(at).equals(origin(uri))) {
                connection.setRequestProperty(
                        "Authorization",
                        "Basic "
                                + Base64.getEncoder()
                                        .encodeToString(uri.getUserInfo().getBytes(UTF_8)));
            }
            if (offset > 0) {
                connection.setRequestProperty("Range", "bytes=" + offset + "-");
                connection.setRequestProperty("If-Range", validator);
            }
            int status = connection.getResponseCode();
            if (status == 200) return body(connection, 0);
            if (offset > 0 && (status == 206 || status == 416)) {
                String range = requireNonNullElse(connection.getHeaderField("Content-Range"), "");
                // Some servers ignore If-Range.
                boolean same =
                        validator(connection).isEmpty() || validator(connection).equals(validator);
                if (status == 206 && same && isRest(range, offset)) return body(connection, offset);
                connection.disconnect();
                return request(stall, 0, "");
            }
            String location = connection.getHeaderField("Location");
            connection.disconnect();
            if (!REDIRECTS.contains(status) || location == null)
                throw failure("the server answered with status " + status);
            URI next = at.resolve(location);
            if (!isWeb(next) || (isTls(at) && !isTls(next))) throw failure("it redirects to a less safe kind of URL");
            at = next;
        }
        throw failure("it redirects more than " + MAX_REDIRECTS + " times");
    }

    private Body body(HttpURLConnection connection, long start) throws IOException {
        return new Body(connection.getInputStream(), start, connection.getContentLengthLong(), validator(connection));
    }

    private static boolean isRest(String contentRange, long offset) {
        Matcher range = RANGE.matcher(contentRange);
        return range.matches()
                && Long.parseLong(range.group(1)) == offset
                && Long.parseLong(range.group(2)) + 1 == Long.parseLong(range.group(3));
    }

    /**
     * Returns the ETag or date that identifies this version of the file, or an empty string if there is none. Weak
     * ETags are skipped, since If-Range doesn't accept them.
     */
    private static String validator(HttpURLConnection connection) {
        return Stream.of("ETag", "Last-Modified")
                .map(name -> requireNonNullElse(connection.getHeaderField(name), ""))
                .filter(value -> value.matches("[ -~]{1,256}") && !value.startsWith("W/"))
                .findFirst()
                .orElse("");
    }

    /** Describes a failed request. The cause's own message is never used, because it may quote the whole URL. */
    private ImageException failure(IOException cause) {
        if (cause instanceof UnknownHostException) return failure("the server's name does not resolve");
        if (cause instanceof ConnectException) return failure("the server can't be reached, or refuses the connection");
        if (cause instanceof SocketTimeoutException) return failure("the server stays silent");
        if (cause instanceof SSLException)
            return failure("TLS failed, most likely because the certificate is not trusted");
        return brokeOff();
    }

    private ImageException brokeOff() {
        return failure("the transfer broke off");
    }

    private ImageException failure(String why) {
        return new ImageException(
                ImageState.Flaw.MISSING, "The " + role + " " + this + " can't be fetched: " + why + ".");
    }

    /**
     * The content of the source. A failed read is an {@link ImageException}, so that it can't be mistaken for an
     * {@link IOException} from the disk that the content is copied to.
     */
    final class Body implements AutoCloseable {
        /** The offset in the file at which this body starts. */
        final long start;
        /** The body's length in bytes, or a negative number if the server didn't say. */
        final long length;
        /** Identifies this version of the file, or is empty if the server gave nothing that does. */
        final String validator;

        private final InputStream in;
        private long remaining;

        private Body(InputStream in, long start, long length, String validator) {
            this.in = in;
            this.start = start;
            this.length = length;
            this.validator = validator;
            remaining = length;
        }

        /** Returns the next {@code count} bytes, or fewer at the end of the body. */
        byte[] read(int count) throws ImageException {
            try {
                byte[] bytes = in.readNBytes(count);
                remaining -= bytes.length;
                if (bytes.length < count && remaining > 0) throw brokeOff();
                return bytes;
            } catch (IOException e) {
                throw failure(e);
            }
        }

        @Override
        public void close() throws ImageException {
            try {
                in.close();
            } catch (IOException e) {
                throw failure(e);
            }
        }
    }
}
