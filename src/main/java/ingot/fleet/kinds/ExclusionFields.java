package ingot.fleet.kinds;

import static ingot.fleet.kinds.FieldTypes.PROSE;
import static ingot.fleet.syntax.Field.optional;

import ingot.fleet.syntax.Field;
import ingot.fleet.syntax.Struct;
import ingot.fleet.syntax.Type;

/** The fields of an Exclusion's {@code spec}. */
final class ExclusionFields {
    static final Field<String> STAGE = optional("stage", PROSE, "The stage at which it failed.");
    static final Field<String> REASON = optional("reason", PROSE, "Why it is excluded.");
    static final Field<String> EVIDENCE = optional("evidence", PROSE, "What was seen.");
    static final Field<String> TIME = optional("time", PROSE, "When it was excluded.");
    static final Field<Integer> FORMAT_VERSION =
            optional("formatVersion", new Type.Whole(1), "The version of this document's form: 1.");
    static final Struct STRUCT = Struct.of(STAGE, REASON, EVIDENCE, TIME, FORMAT_VERSION);

    private ExclusionFields() {}
}
