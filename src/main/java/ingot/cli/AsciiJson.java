package ingot.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.ObjectWriter;
import ingot.status.file.StatusYaml;
import java.io.UncheckedIOException;

/**
 * Writes the JSON that {@code --json} prints. The output is ASCII, because JSON leaves some characters unescaped that a
 * terminal takes for commands.
 */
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
