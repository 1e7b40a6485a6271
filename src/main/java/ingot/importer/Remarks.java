package ingot.importer;

import ingot.status.Text;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The remarks that an import has for the operator. Hosts with the same remark are listed together. No remark quotes a
 * value, since any value may be a password.
 */
public final class Remarks {
    enum Kind {
        LEFT_OUT("Not imported:"),
        MISSING("Still missing or wrong:"),
        UNUSED("MACs and addresses that were not used:"),
        PAUSED("Paused, since an install would lack:"),
        DROPPED("Not carried over:"),
        NOTE("Before you push:");

        final String heading;

        Kind(String heading) {
            this.heading = heading;
        }

        boolean needsWork() {
            return this != DROPPED && this != NOTE;
        }
    }

    private final Map<Kind, Map<String, Set<String>>> subjects = new EnumMap<>(Kind.class);

    /** Adds a remark about a subject, which is a host, a profile, or a place in a file. */
    void add(Kind kind, String subject, String text) {
        subjects.computeIfAbsent(kind, unused -> new LinkedHashMap<>())
                .computeIfAbsent(text, unused -> new LinkedHashSet<>())
                .add(subject);
    }

    /** Returns whether every host was imported and needs no more work. */
    public boolean complete() {
        return subjects.keySet().stream().noneMatch(Kind::needsWork);
    }

    public List<String> lines() {
        List<String> lines = new ArrayList<>();
        subjects.forEach((kind, remarks) -> {
            lines.add(kind.heading);
            // A remark that needs work lists every host, since the operator has to correct each.
            boolean all = kind.needsWork();
            remarks.forEach((text, names) -> {
                List<String> plain = names.stream().map(Text::plain).toList();
                lines.add("  " + (all ? String.join(", ", plain) : Text.names(plain)) + ": " + Text.plain(text));
            });
        });
        return lines;
    }
}
