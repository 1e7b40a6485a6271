package ingot.fleet.read;

import ingot.fleet.syntax.Spelling;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The kinds of document in {@code ingot/v1}. */
public enum Kind {
    HOST("Host"),
    PROFILE("Profile"),
    FLEET("Fleet"),
    EXCLUSION("Exclusion"),
    ANSWER("Answer"),
    CONFIRMATION("Confirmation"),
    CLUSTER("Cluster");

    private static final Map<String, Kind> BY_WORD =
            new TreeMap<>(Arrays.stream(values()).collect(Collectors.toMap(kind -> kind.word, kind -> kind)));

    public final String word;

    Kind(String word) {
        this.word = word;
    }

    /** Returns the kind that the word names or misspells, or null if there is none. */
    static @Nullable Kind near(String word) {
        Kind exact = BY_WORD.get(word);
        if (exact != null) return exact;
        String nearest = Spelling.nearest(word, BY_WORD.keySet());
        return nearest == null ? null : BY_WORD.get(nearest);
    }
}
