package ingot.git.transport;

import ingot.git.objects.GitMessages;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jgit.transport.URIish;
import org.jspecify.annotations.Nullable;

/**
 * A repository's URL, with any credentials taken out of it so that JGit can't repeat them.
 *
 * @param shown the URL as messages give it
 * @param userInfo what stood before the {@code @} of an HTTP URL
 */
record RepositoryUrl(
        Scheme scheme, URIish uri, String shown, @Nullable String userInfo) {
    enum Scheme {
        LOCAL,
        HTTP,
        SSH
    }

    private static final Pattern URL = Pattern.compile("(?s)([A-Za-z][A-Za-z0-9+.-]*)://(?:(.*)@)?(.*)");

    /** Matches {@code [user@]host:path}. As in Git, that form is known by a colon before any slash. */
    private static final Pattern SCP = Pattern.compile("(?s)[^/]+:.*");

    static RepositoryUrl parse(String url) {
        if (url.isBlank()) throw malformed();
        try {
            Matcher parts = URL.matcher(url);
            if (!parts.matches()) return SCP.matcher(url).matches() ? ssh(url) : local(url);
            String scheme = parts.group(1).toLowerCase(Locale.ROOT);
            if (scheme.equals("file")) {
                return local(
                        new URIish("file://" + url.substring("file://".length()).replaceFirst("^localhost/", "/"))
                                .getPath());
            }
            String userInfo = parts.group(2);
            if (userInfo != null && userInfo.contains("/")) {
                throw new IllegalArgumentException(
                        "The repository's URL is ambiguous. Write '/' in a password as %2F, and '@' in a path as %40.");
            }
            return switch (scheme) {
                case "http", "https" -> {
                    if (parts.group(3).contains("?") || parts.group(3).contains("#")) throw malformed();
                    URIish uri = remote(scheme + "://" + parts.group(3));
                    yield new RepositoryUrl(Scheme.HTTP, uri, GitMessages.plain(uri.toString()), userInfo);
                }
                case "ssh" ->
                    ssh("ssh://" + (userInfo == null ? "" : userInfo.split(":", 2)[0] + "@") + parts.group(3));
                default -> throw malformed();
            };
        } catch (URISyntaxException e) {
            // The cause is dropped, because it quotes the URL.
            throw malformed();
        }
    }

    private static RepositoryUrl local(String path) {
        String absolute = Path.of(path).toAbsolutePath().toString();
        return new RepositoryUrl(Scheme.LOCAL, new URIish().setPath(absolute), GitMessages.plain(absolute), null);
    }

    private static RepositoryUrl ssh(String url) throws URISyntaxException {
        URIish uri = remote(url).setPass(null);
        return new RepositoryUrl(Scheme.SSH, uri, GitMessages.plain(uri.toString()), null);
    }

    private static URIish remote(String url) throws URISyntaxException {
        URIish uri = new URIish(url);
        if (uri.getHost() == null) throw malformed();
        return uri;
    }

    private static IllegalArgumentException malformed() {
        return new IllegalArgumentException(
                "The repository must be a path, user@host:path, or a file, http, https or ssh URL without a query.");
    }

    @Override
    public String toString() {
        return shown;
    }
}
