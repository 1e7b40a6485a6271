package ingot.status;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Formats the text that people read, and makes text from outside safe to show. */
public final class Text {
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]+");
    private static final Pattern MARKDOWN = Pattern.compile("[\\\\`*_\\[\\]<>|&~$@]");
    private static final int LONGEST = 2000;
    private static final int NAMES_SHOWN = 20;

    private Text() {}

    /** Returns text from outside as one line of limited length, without characters that could control a terminal. */
    public static String plain(String text) {
        String bounded = text.length() > LONGEST ? text.substring(0, LONGEST) + "..." : text;
        // Every decision's message comes through here, and most are plain ASCII, so skip the pattern for those.
        boolean ascii = true;
        for (int i = 0; ascii && i < bounded.length(); i++)
            ascii = bounded.charAt(i) >= ' ' && bounded.charAt(i) <= '~';
        return (ascii ? bounded : UNPRINTABLE.matcher(bounded).replaceAll(" ")).strip();
    }

    /** Returns text from outside, escaped for a Markdown paragraph or table cell. */
    public static String markdown(String text) {
        return MARKDOWN.matcher(plain(text)).replaceAll("\\\\$0");
    }

    public static String count(int number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    /** Returns a disk's size in whole GiB or, below one GiB, in MiB. */
    public static String size(long bytes) {
        return bytes < 1 << 30 ? (bytes >> 20) + " MiB" : Math.round(bytes / (double) (1 << 30)) + " GiB";
    }

    /** Lists the names. A long list is cut short, and ends with how many names were left out. */
    public static String names(List<String> names) {
        if (names.size() <= NAMES_SHOWN) return String.join(", ", names);
        return String.join(", ", names.subList(0, NAMES_SHOWN)) + " and " + (names.size() - NAMES_SHOWN) + " more";
    }

    /** Returns the duration as the Fleet spells it, such as 15m or 1m30s. */
    public static String duration(Duration duration) {
        return duration.toString().substring(2).toLowerCase(Locale.ROOT);
    }

    /** Turns a constant such as NETWORK_BOOT into networkBoot or, with {@code capital}, into NetworkBoot. */
    public static String camel(String constant, boolean capital) {
        StringBuilder out = new StringBuilder();
        for (String word : constant.split("_", -1)) {
            String lower = word.toLowerCase(Locale.ROOT);
            out.append(capital || out.length() > 0 ? word.charAt(0) + lower.substring(1) : lower);
        }
        return out.toString();
    }
}
