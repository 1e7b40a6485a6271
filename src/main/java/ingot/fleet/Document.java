package ingot.fleet;

import org.jspecify.annotations.Nullable;

/**
 * One of our documents, as far as it could be read. It is valid if its findings hold no error.
 *
 * @param name absent unless it is valid, so a host's is safe in a path
 * @param spec absent if there is nothing left to check, for a reason that is among the findings
 */
record Document(
        Kind kind,
        Place place,
        @Nullable String name,
        Place namePlace,
        @Nullable Values spec,
        Findings findings) {

    static Document read(Kind kind, Schema.Envelope schema, Node.Mapping root, Place place, Findings findings) {
        Values all = schema.struct().read(root, "", place, findings);
        Values metadata = all.section(schema.metadata());
        boolean lost = all.bad(schema.spec()) || (schema.spec().required() && !all.given(schema.spec()));
        return new Document(
                kind,
                place,
                metadata.get(schema.name()),
                metadata.placeOf(schema.name()),
                lost ? null : all.section(schema.spec()),
                findings);
    }

    Values specOrNone() {
        return spec == null ? Values.none(place) : spec;
    }

    boolean valid() {
        return findings.firstError() == null;
    }
}
