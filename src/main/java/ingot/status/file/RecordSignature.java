package ingot.status.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.security.MessageDigest;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Makes and checks the last line of a status file: a MAC of all the text above it, which only someone with the daemon's
 * key can compute.
 */
public final class RecordSignature {
    private static final String LINE = "signature: ";

    private final @Nullable UnaryOperator<String> mac;

    private RecordSignature(@Nullable UnaryOperator<String> mac) {
        this.mac = mac;
    }

    public static RecordSignature of(UnaryOperator<String> mac) {
        return new RecordSignature(mac);
    }

    /** Returns a signature that accepts every file, for commands that read a checkout without the key. */
    public static RecordSignature unchecked() {
        return new RecordSignature(null);
    }

    String sign(String text) {
        return text + LINE + '"' + requireNonNull(mac).apply(text) + "\"\n";
    }

    /** Returns whether the file has a signature line at all, whichever key made it. */
    public static boolean isOn(String file) {
        return file.contains("\n" + LINE);
    }

    /** Returns whether the file's signature is valid for its text. */
    public boolean verifies(String file) {
        if (mac == null) return true;
        // Git on Windows may have rewritten the line ends, which changes no meaning.
        String text = file.replace("\r\n", "\n");
        String body = text.substring(0, text.lastIndexOf("\n" + LINE) + 1);
        return MessageDigest.isEqual(sign(body).getBytes(UTF_8), text.getBytes(UTF_8));
    }
}
