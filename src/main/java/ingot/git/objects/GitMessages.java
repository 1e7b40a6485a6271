package ingot.git.objects;

import static java.util.Objects.requireNonNullElse;

import ingot.git.GitException;
import ingot.git.GitException.Kind;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.DataFormatException;
import org.eclipse.jgit.errors.CorruptObjectException;
import org.eclipse.jgit.errors.MissingObjectException;
import org.eclipse.jgit.errors.PackInvalidException;

/** Turns exceptions and servers' replies into text that is safe to show, and that is the same at each retry. */
public final class GitMessages {
    private static final int MAX_TEXT = 500;
    private static final Pattern ESCAPES = Pattern.compile("\\e\\[[0-?]*[ -/]*[@-~]");
    private static final Pattern GAPS = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Z}]+");
    private static final Pattern TEMPORARY = Pattern.compile("(incoming[_-])\\w+");

    private GitMessages() {}

    public static GitException lostRace() {
        return new GitException(Kind.LOST_RACE, "Someone else pushed first.");
    }

    /** Returns the text as one line of bounded length, without control characters. */
    public static String plain(String text) {
        String line = GAPS.matcher(ESCAPES.matcher(text).replaceAll(""))
                .replaceAll(" ")
                .strip();
        return line.codePointCount(0, line.length()) <= MAX_TEXT
                ? line
                : line.substring(0, line.offsetByCodePoints(0, MAX_TEXT)) + "...";
    }

    public static String sentence(String text) {
        return text.endsWith(".") ? text : text + ".";
    }

    /** Masks the random names of temporary files, so that a repeated failure gives the same message. */
    public static String steady(String text) {
        return TEMPORARY.matcher(text).replaceAll("$1*");
    }

    public static String rootText(Throwable error) {
        return plain(steady(rootMessage(error)));
    }

    public static String rootMessage(Throwable error) {
        Throwable root = causes(error).reduce(error, (outer, inner) -> inner.getMessage() == null ? outer : inner);
        if (root instanceof AccessDeniedException e) return e.getFile() + ": permission denied";
        if (root instanceof NoSuchFileException e) return e.getFile() + ": no such file";
        if (root instanceof FileSystemException e && e.getReason() == null) return e.toString();
        return requireNonNullElse(root.getMessage(), root.getClass().getSimpleName());
    }

    public static Stream<Throwable> causes(Throwable error) {
        return Stream.iterate(error, Objects::nonNull, Throwable::getCause).limit(20);
    }

    public static boolean has(Throwable error, Class<? extends Throwable> type) {
        return causes(error).anyMatch(type::isInstance);
    }

    /** Returns whether the error means that stored objects are missing or unreadable. */
    public static boolean isDamage(Throwable error) {
        return has(error, MissingObjectException.class)
                || has(error, CorruptObjectException.class)
                || has(error, PackInvalidException.class)
                || has(error, DataFormatException.class);
    }
}
