package ingot.fleet.kinds;

import ingot.fleet.SourceLocation;
import ingot.fleet.read.Document;
import ingot.fleet.syntax.DocumentProblems;
import ingot.fleet.syntax.Spelling;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds values that only one document may have. Each document in a clash gets an error that points at another. */
final class UniqueValues {
    /** One use of a value. Uses with the same {@code owner} don't clash, as when a chassis's systems share a BMC. */
    record Claim(
            String what,
            SourceLocation place,
            DocumentProblems problems,
            @Nullable String owner) {
        Claim(String what, SourceLocation place, DocumentProblems problems) {
            this(what, place, problems, null);
        }
    }

    private final Map<String, List<Claim>> byKey = new LinkedHashMap<>();

    void add(String key, Claim claim) {
        byKey.computeIfAbsent(key, unused -> new ArrayList<>(1)).add(claim);
    }

    void addName(Document document) {
        if (document.name() == null) return;
        String what = "the " + document.kind().word + " name " + Spelling.quote(document.name());
        add(document.name(), new Claim(what, document.namePlace(), document.problems()));
    }

    void report(String fix) {
        for (List<Claim> claims : byKey.values()) {
            if (claims.size() == 1) continue;
            String owner = claims.get(0).owner();
            if (owner != null && claims.stream().allMatch(claim -> owner.equals(claim.owner()))) continue;
            String more = claims.size() == 2 ? "" : " and in " + (claims.size() - 2) + " more";
            for (int i = 0; i < claims.size(); i++) {
                Claim claim = claims.get(i);
                SourceLocation other = claims.get(i == 0 ? 1 : 0).place();
                claim.problems().error(claim.place(), claim.what() + " is also used at " + other + more + "; " + fix);
            }
        }
    }
}
