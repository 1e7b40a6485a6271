package ingot.fleet.template;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.Map;

/**
 * One part of a host's user data.
 *
 * @param headers the MIME headers that cloud-init reads, other than the type
 * @param base64 the part's bytes
 */
public record Part(String type, Map<String, String> headers, String base64) {
    static Part of(String type, Map<String, String> headers, byte[] bytes) {
        return new Part(
                type, headers, Base64.getMimeEncoder(76, new byte[] {'\n'}).encodeToString(bytes));
    }

    Part with(String text) {
        return of(type, headers, text.getBytes(UTF_8));
    }

    public boolean isText() {
        return type.startsWith("text/");
    }

    public String text() {
        return new String(Base64.getMimeDecoder().decode(base64), UTF_8);
    }

    @Override
    public String toString() {
        return "Part[" + type + "]";
    }
}
