package ingot.fleet.template;

import static ingot.fleet.TemplateValues.SECRETS;
import static java.util.Objects.requireNonNull;

import ingot.fleet.SecretValues;
import ingot.fleet.TemplateValues;
import ingot.fleet.syntax.InvalidValue;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The marks that stand for the operator's values in one host's drafts. A mark is a single word, so YAML, JSON and the
 * shell all read it as text.
 */
final class Marks {
    private static final String PREFIX = "ingot7f3a9c1e_";
    private static final Pattern MARK = Pattern.compile(PREFIX + "\\d+_");
    private static final Pattern PLAIN = Pattern.compile("[\\w/]([\\w./:@+=-]*[\\w/=])?");
    private static final int MOST_MARKS = 1000;
    private static final int MOST_CHARACTERS = 1 << 20;

    /** A mark stands for one use of a value. */
    record Mark(String word, String tag, String value) {
        /**
         * Whether the value means the same in any format, and needs no quotes. A secret never counts as plain, so that
         * {@code validate} gives the same verdict as the daemon.
         */
        boolean plain() {
            return !tag.startsWith(SECRETS) && PLAIN.matcher(value).matches();
        }

        /** Returns the value for a place where ingot can't quote it, or throws a {@link Misplaced} if it needs quotes. */
        String unquoted(String place, String fix) {
            if (plain()) return value;
            String why = tag.startsWith(SECRETS) ? "may hold any character" : "is empty or has special characters";
            throw refusal("%s, and ingot can't quote it %s; %s".formatted(why, place, fix));
        }

        Misplaced refusal(String why) {
            return new Misplaced(this, "{{" + tag + "}} " + why);
        }
    }

    /** Reports a value that can't be delivered unchanged. The catcher knows the template, and finds the line. */
    static final class Misplaced extends InvalidValue {
        private final transient Mark mark;

        private Misplaced(Mark mark, String why) {
            super(why);
            this.mark = mark;
        }

        /** Returns the tag's line. Sections shift the draft's lines, so those count only if the tag is used again. */
        int lineIn(String template, String draft) {
            int at = template.indexOf(mark.tag());
            return at >= 0 && at == template.lastIndexOf(mark.tag())
                    ? lineAt(template, at)
                    : lineAt(draft, draft.indexOf(mark.word()));
        }
    }

    private final Map<String, String> declared;
    private final @Nullable SecretValues secrets;
    private final Map<String, Mark> byWord = new HashMap<>();
    private final SortedMap<String, String> valuesRead = new TreeMap<>();
    private final SortedSet<String> secretsRead = new TreeSet<>();
    private int declaredCharacters;

    /**
     * Starts without marks.
     *
     * @param declared the host's variables and labels, by their tags
     * @param secrets null if the template is only being checked
     */
    Marks(Map<String, String> declared, @Nullable SecretValues secrets) {
        this.declared = declared;
        this.secrets = secrets;
    }

    static int lineAt(String text, int index) {
        return 1
                + (int) text.chars()
                        .limit(Math.max(0, index))
                        .filter(c -> c == '\n')
                        .count();
    }

    boolean has(String tag) {
        return tag.startsWith(SECRETS) || declared.containsKey(tag);
    }

    /** Returns a value, and notes that the host's first-boot data depend on it. */
    String read(String tag) {
        if (!tag.startsWith(SECRETS)) return valuesRead.computeIfAbsent(tag, declared::get);
        secretsRead.add(tag);
        return secrets == null ? "" : requireNonNull(secrets.byTag().get(tag));
    }

    /** Returns a new mark for the value. */
    String add(String tag) {
        var mark = new Mark(PREFIX + byWord.size() + "_", tag, read(tag));
        byWord.put(mark.word(), mark);
        if (!tag.startsWith(SECRETS)) declaredCharacters += mark.value().length();
        if (byWord.size() > MOST_MARKS || declaredCharacters > MOST_CHARACTERS)
            throw new InvalidValue("the template inserts more than %d values or %d characters; insert fewer"
                    .formatted(MOST_MARKS, MOST_CHARACTERS));
        return mark.word();
    }

    TemplateValues read() {
        return new TemplateValues(valuesRead, secretsRead);
    }

    static boolean in(String text) {
        return text.contains(PREFIX);
    }

    /** Replaces each mark, from first to last. The function gets the mark and its index in the text. */
    String fill(String text, BiFunction<Mark, Integer, String> replacement) {
        return MARK.matcher(text).replaceAll(found -> {
            Mark mark = byWord.get(found.group());
            return Matcher.quoteReplacement(mark == null ? found.group() : replacement.apply(mark, found.start()));
        });
    }

    /** Replaces each mark by its value as it is. */
    String fill(String text) {
        return fill(text, (mark, index) -> mark.value());
    }
}
