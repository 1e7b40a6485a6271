package ingot.fleet.read;

import ingot.fleet.SourceLocation;
import ingot.fleet.kinds.Schema;
import ingot.fleet.syntax.DocumentProblems;
import ingot.fleet.syntax.Node;
import ingot.fleet.syntax.Values;
import org.jspecify.annotations.Nullable;

/**
 * One of our documents, as far as it could be read. It is valid if its findings hold no error.
 *
 * @param name absent unless it is valid, so a host's is safe in a path
 * @param spec absent if there is nothing left to check, for a reason that is among the findings
 */
public record Document(
        Kind kind,
        SourceLocation place,
        @Nullable String name,
        SourceLocation namePlace,
        @Nullable Values spec,
        DocumentProblems problems) {

    static Document read(Kind kind, Node.Mapping root, SourceLocation place, DocumentProblems problems) {
        Schema schema = Schema.of(kind);
        Values all = schema.struct().read(root, "", place, problems);
        Values metadata = all.section(schema.metadata());
        boolean lost = all.bad(schema.spec()) || (schema.spec().required() && !all.given(schema.spec()));
        return new Document(
                kind,
                place,
                metadata.get(schema.name()),
                metadata.placeOf(schema.name()),
                lost ? null : all.section(schema.spec()),
                problems);
    }

    public Values specOrNone() {
        return spec == null ? Values.none(place) : spec;
    }

    public boolean valid() {
        return problems.firstError() == null;
    }
}
