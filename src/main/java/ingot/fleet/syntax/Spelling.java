package ingot.fleet.syntax;

import java.util.Collection;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds what a misspelt word was meant to be, and quotes people's input safely in messages. */
public final class Spelling {
    private static final int MAX_CANDIDATES = 200;
    private static final int SHORT_WORD = 4;
    private static final Pattern WORD = Pattern.compile("[\\w./%+-]{1,80}");

    private Spelling() {}

    /**
     * Returns the candidate that is fewest edits away, or null if none is close. Case is ignored, and close means
     * within two edits, or within one for a short word.
     */
    public static @Nullable String nearest(String word, Collection<String> candidates) {
        if (candidates.size() > MAX_CANDIDATES) return null;
        String best = null;
        int least = word.length() <= SHORT_WORD ? 2 : 3;
        for (String candidate : candidates) {
            if (Math.abs(candidate.length() - word.length()) >= least) continue;
            int distance = distance(word.toLowerCase(Locale.ROOT), candidate.toLowerCase(Locale.ROOT));
            if (distance < least) {
                least = distance;
                best = candidate;
            }
        }
        return best;
    }

    /** Returns whether a short word differs only in its first letter, which makes another word: gpus is not cpus. */
    static boolean isAnotherWord(String word, String nearest) {
        return word.length() <= SHORT_WORD
                && word.length() == nearest.length()
                && !word.equalsIgnoreCase(nearest)
                && word.regionMatches(true, 1, nearest, 1, word.length() - 1);
    }

    /** Returns the message for a reference to a document that is not declared. */
    public static String undeclared(String kind, String name, Collection<String> declared) {
        String meant = nearest(name, declared);
        String fix = meant == null ? "declare it, or correct the name" : "did you mean " + quote(meant) + "?";
        return "there is no " + kind + " " + quote(name) + "; " + fix;
    }

    /**
     * Returns a plain word in quotes. Any other text may contain a password or an escape sequence, and is not shown.
     */
    public static String quote(String text) {
        if (WORD.matcher(text).matches()) return "'" + text + "'";
        return isAscii(text) ? "(not shown)" : "(not shown; it has a character outside ASCII)";
    }

    /**
     * Returns the words that refuse a value, to follow the field's name. Like {@link #quote}, it shows only a plain
     * word.
     */
    public static String cantBe(String text) {
        if (WORD.matcher(text).matches()) return "can't be " + quote(text);
        return isAscii(text) ? "is not valid" : "has a character outside ASCII";
    }

    /** A full-width or Cyrillic letter can look just like the intended one, so messages point such letters out. */
    private static boolean isAscii(String text) {
        return text.chars().allMatch(c -> c < 0x80);
    }

    /** Returns the number of edits from one word to the other. Swapping two neighbouring letters is one edit. */
    private static int distance(String a, String b) {
        int[][] d = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    d[i][j] = i + j;
                    continue;
                }
                int replace = d[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                d[i][j] = Math.min(replace, Math.min(d[i - 1][j], d[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    d[i][j] = Math.min(d[i][j], d[i - 2][j - 2] + 1);
                }
            }
        }
        return d[a.length()][b.length()];
    }
}
