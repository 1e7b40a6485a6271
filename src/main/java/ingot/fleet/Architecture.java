package ingot.fleet;

import java.util.Locale;
import java.util.Optional;

/** A kind of processor that ingot can install. */
public enum Architecture {
    X86_64,
    AARCH64;

    /** Returns the architecture with this name. Debian's and Go's names are taken too. */
    public static Optional<Architecture> named(String name) {
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "x86_64", "x86-64", "amd64" -> Optional.of(X86_64);
            case "aarch64", "arm64" -> Optional.of(AARCH64);
            default -> Optional.empty();
        };
    }

    /** Returns the name that Linux and a Host use. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
