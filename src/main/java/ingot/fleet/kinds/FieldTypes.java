package ingot.fleet.kinds;

import ingot.fleet.syntax.Formats;
import ingot.fleet.syntax.Type;
import ingot.fleet.syntax.Type.Text;
import java.time.Duration;

/** The types that the fields of several kinds share. */
final class FieldTypes {
    static final Type<String> HOST_NAME = new Text<>(Formats::hostName);
    static final Type<String> IDENTIFIER = new Text<>(Formats::identifier);
    static final Type<String> LINE = new Text<>(Formats::line);
    static final Type<String> PROSE = new Text<>(text -> text);
    static final Type<String> IPV4 = new Text<>(Formats::ipv4);
    static final Type<Duration> DURATION = new Text<>(Formats::duration);
    static final Type<Boolean> FLAG = new Type.Flag();
    static final Type<Integer> COUNT = new Type.Whole(0);

    private FieldTypes() {}
}
