package ingot.fleet.kinds;

import static ingot.fleet.kinds.FieldTypes.LINE;
import static ingot.fleet.syntax.Field.required;

import ingot.fleet.Answer;
import ingot.fleet.syntax.Field;
import ingot.fleet.syntax.Struct;
import ingot.fleet.syntax.Type.Choice;

/** The fields of an Answer's {@code spec}. */
final class AnswerFields {
    static final Field<Answer.Choice> ACTION =
            required("action", Choice.of(Answer.Choice.class), "Try again, give up, or drop a removed host's record.");
    static final Field<String> TIME = required("time", LINE, "Any text. A retry counts once for each new value.");
    static final Struct STRUCT = Struct.of(ACTION, TIME);

    private AnswerFields() {}
}
