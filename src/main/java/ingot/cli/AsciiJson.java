package ingot.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.ObjectWriter;
import ingot.status.file.StatusYaml;
import java.io.UncheckedIOException;

/** What {@code --json} prints. In ASCII, since JSON lets through some characters that a terminal obeys. */
public final class AsciiJson {
    private AsciiJson() {}

    static String line(Object value) {
        return write(StatusYaml.JSON.writer(), value);
    }

    public static String indented(Object value) {
        return write(StatusYaml.JSON.writerWithDefaultPrettyPrinter(), value);
    }

    private static String write(ObjectWriter writer, Object value) {
        try {
            return writer.with(JsonWriteFeature.ESCAPE_NON_ASCII).writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
