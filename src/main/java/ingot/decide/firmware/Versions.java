package ingot.decide.firmware;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares firmware versions, which each vendor spells in its own way. */
final class Versions {
    private static final Pattern NUMBER = Pattern.compile("\\d+");

    private Versions() {}

    /** Returns the text and each of its words, since a BMC may show 2.78 as "iLO 5 v2.78". */
    private static Stream<String> spellings(String shown, String declared) {
        // A bare number may as well be the name of a product, as the 5 of "iLO 5" is.
        if (!declared.contains(".")) return Stream.of(plain(shown));
        return Stream.concat(Stream.of(shown), Stream.of(shown.split("\\s+", -1)))
                .map(Versions::plain);
    }

    private static String plain(String version) {
        return version.strip().toLowerCase(Locale.ROOT).replaceFirst("^v(?=\\d)", "");
    }

    static boolean same(@Nullable String shown, String declared) {
        if (shown == null) return false;
        return spellings(shown, declared).anyMatch(plain(declared)::equals);
    }

    /** Whether the declared version is surely the newer one: the two differ only in their numbers, and its are higher. */
    static boolean isNewer(String declared, String shown) {
        List<String> alike = spellings(shown, declared)
                .distinct()
                .filter(spelling -> shape(spelling).equals(shape(plain(declared))))
                .toList();
        return alike.size() == 1 && Arrays.compare(numbers(plain(declared)), numbers(alike.get(0))) > 0;
    }

    private static String shape(String version) {
        return NUMBER.matcher(version).replaceAll("#");
    }

    private static BigInteger[] numbers(String version) {
        return NUMBER.matcher(version)
                .results()
                .map(number -> new BigInteger(number.group()))
                .toArray(BigInteger[]::new);
    }
}
