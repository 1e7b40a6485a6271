package ingot.fleet.read;

import ingot.fleet.SourceLocation;
import ingot.fleet.kinds.Schema;
import ingot.fleet.syntax.DocumentProblems;
import ingot.fleet.syntax.Node;
import ingot.fleet.syntax.Values;
import org.jspecify.annotations.Nullable;

/**
 * An ingot document, as far as it could be read. The document is valid if its problems include no error.
 *
 * @param name the name, or null if it is missing or not valid. So a host's name is always safe in a path
 * @param spec the values of {@code spec}, or null if an error in {@code problems} left nothing to check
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
