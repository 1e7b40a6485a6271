package ingot.fleet;

import org.jspecify.annotations.Nullable;

/** A {@code v1} Secret in the repository, or an encrypted document that may be one. */
public sealed interface GitSecret {
    SourceLocation place();

    /** Returns the Secret's name, or null if the name is missing or can't be read without the key. */
    @Nullable
    String name();

    /** A Secret that SOPS has encrypted. {@code document} is its index among the documents of {@code file}. */
    record Encrypted(SourceLocation place, @Nullable String name, SopsFile file, int document) implements GitSecret {}

    /** A Secret that no key would make usable. {@code why} gives the cause, and then the fix. */
    record Refused(SourceLocation place, @Nullable String name, String why) implements GitSecret {}
}
