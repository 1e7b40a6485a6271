package ingot.fleet;

import org.jspecify.annotations.Nullable;

/** A {@code v1} Secret in the repository, or an encrypted document that may be one. */
public sealed interface GitSecret {
    SourceLocation place();

    /** Absent if it can't be told without the key. */
    @Nullable
    String name();

    /** That document of the file. */
    record Encrypted(SourceLocation place, @Nullable String name, SopsFile file, int document) implements GitSecret {}

    /** No key would make it usable. The reason ends with the fix. */
    record Refused(SourceLocation place, @Nullable String name, String why) implements GitSecret {}
}
