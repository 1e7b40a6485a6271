package ingot.git.trust;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import org.jspecify.annotations.Nullable;

/** A commit taken apart into its armored signature and the bytes that were signed. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record CommitSignature(String armor, byte[] payload) {
    private static final String HEADER = "\ngpgsig ";

    /** Returns the signature of a raw commit, or null if the commit is not signed. */
    static @Nullable CommitSignature of(byte[] commit) {
        String text = new String(commit, ISO_8859_1);
        int headersEnd = text.indexOf("\n\n");
        int start = text.indexOf(HEADER);
        if (start < 0 || (headersEnd >= 0 && start > headersEnd)) return null;
        // A signature that was moved up between the parent lines would still verify, and hide the parents below it.
        if (text.lastIndexOf("\ncommitter ", start) < 0) return null;
        int end = text.indexOf('\n', start + 1);
        while (end >= 0 && text.startsWith(" ", end + 1)) end = text.indexOf('\n', end + 1);
        if (end < 0) return null;
        return new CommitSignature(
                text.substring(start + HEADER.length(), end).replace("\n ", "\n"),
                (text.substring(0, start) + text.substring(end)).getBytes(ISO_8859_1));
    }
}
