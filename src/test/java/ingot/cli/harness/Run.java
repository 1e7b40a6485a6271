package ingot.cli.harness;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import ingot.cli.Main;
import ingot.status.file.StatusYaml;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.stream.Stream;

/** The exit status and the output of one command that ran in this process. */
public record Run(int status, String out, String err) {
    public static Run ingot(Object... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Main.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(Stream.of(arguments).map(String::valueOf).toArray(String[]::new));
        return new Run(status, out.toString(), err.toString());
    }

    public Run expect(int wanted, String... parts) {
        assertEquals(wanted, status, out + err);
        for (String part : parts) assertTrue((out + err).contains(part), () -> "No '" + part + "' in:\n" + out + err);
        return this;
    }

    public JsonNode json() throws JsonProcessingException {
        return StatusYaml.JSON.readTree(out);
    }
}
