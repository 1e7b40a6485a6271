package ingot.simulator.flash;

import ingot.fleet.FirmwareSpec.Part;
import ingot.fleet.Profile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A firmware file for a simulated machine, which is a short text. */
public record FirmwareImage(Part part, String model, String version) {
    private static final Pattern TEXT =
            Pattern.compile("simulated firmware\npart=(BIOS|BMC)\nmodel=(.+)\nversion=(.+)\n");

    /** Returns the image in a file's text, or empty if the file is anything else. */
    public static Optional<FirmwareImage> parse(String text) {
        Matcher fields = TEXT.matcher(text);
        return fields.matches()
                ? Optional.of(new FirmwareImage(Part.valueOf(fields.group(1)), fields.group(2), fields.group(3)))
                : Optional.empty();
    }

    public String text() {
        return "simulated firmware\npart=" + part + "\nmodel=" + model + "\nversion=" + version + "\n";
    }

    /** Writes the file, and returns its checksum as a {@link Profile} gives it: {@code sha256:} and hex digits. */
    public String writeTo(Path file) throws IOException {
        try {
            byte[] bytes = Files.readAllBytes(Files.writeString(file, text()));
            return "sha256:"
                    + HexFormat.of()
                            .formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
