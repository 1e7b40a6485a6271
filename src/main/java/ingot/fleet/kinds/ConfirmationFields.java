package ingot.fleet.kinds;

import static ingot.fleet.kinds.FieldTypes.LINE;
import static ingot.fleet.kinds.FieldTypes.PROSE;
import static ingot.fleet.syntax.Field.optional;
import static ingot.fleet.syntax.Field.required;

import ingot.fleet.syntax.Field;
import ingot.fleet.syntax.Struct;

/** The fields of a Confirmation's {@code spec}. */
final class ConfirmationFields {
    static final Field<String> DIGEST = required("digest", LINE, "The digest that plan and the status print.");
    static final Struct STRUCT = Struct.of(DIGEST, optional("note", PROSE, "For people."));

    private ConfirmationFields() {}
}
