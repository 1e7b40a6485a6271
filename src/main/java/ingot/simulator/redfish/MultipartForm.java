package ingot.simulator.redfish;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.DecodeException;
import io.vertx.core.json.JsonObject;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the form of a pushed update, and takes no other form than the standard's. */
final class MultipartForm {
    static final String TYPE = "multipart/form-data";
    static final String PARAMETERS = "UpdateParameters";
    static final String FILE = "UpdateFile";

    private static final String FORM = """
            --%1$s\r
            Content-Disposition: form-data; name="UpdateParameters"(?:; filename="[^"\r]*")?\r
            Content-Type: application/json\r
            \r
            (.*?)\r
            --%1$s\r
            Content-Disposition: form-data; name="UpdateFile"; filename="[^"\r]+"\r
            Content-Type: application/octet-stream\r
            \r
            (.*)\r
            --%1$s--\\s*""";

    private MultipartForm() {}

    /** Returns the two parts by name, or an empty object if the form has any other shape. */
    static JsonObject parse(String contentType, Buffer body) {
        String boundary = contentType.replaceFirst(".*boundary=\"?([^\";]+).*", "$1");
        Matcher parts = Pattern.compile(FORM.formatted(Pattern.quote(boundary)), Pattern.DOTALL)
                .matcher(body.toString());
        if (!parts.matches()) return JsonObject.of();
        try {
            return JsonObject.of(PARAMETERS, new JsonObject(parts.group(1)), FILE, parts.group(2));
        } catch (DecodeException e) {
            return JsonObject.of();
        }
    }
}
